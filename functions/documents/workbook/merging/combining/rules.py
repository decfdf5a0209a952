"""Merges conditional formats and validations, as the cells to which each rule applies."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field

from functions.documents.compare.nodes import Node
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.xml import Element, parent_of, tag_of, whole_number
from functions.documents.workbook.aligning.following import respelled
from functions.documents.workbook.areas import Area, bounds_of, coalesced
from functions.documents.workbook.comparing.markup.spreadsheet import phrase_of
from functions.documents.workbook.merging.combining.merge import Merge
from functions.documents.workbook.merging.features.elements import insert
from functions.documents.workbook.merging.features.overlaps import without
from functions.documents.workbook.merging.versions import Trio
from functions.documents.workbook.rewriting.rules import Rule, rules_in
from functions.documents.workbook.structure.xml_lists import remove_from_list

_RANKING = (
    *("colorScale", "dataBar", "iconSet"),
    *("top10", "aboveAverage", "duplicateValues", "uniqueValues"),
)
_FIRST_CELL = [Area.of_cell(1, 1)]


@dataclass
class _Effect:
    """What a rule does, with all the elements that apply it somewhere in one version."""

    phrase: str = ""
    elements: list[Element] = field(default_factory=list)
    """Each is a `cfRule` or a `dataValidation`."""
    areas: list[Area] = field(default_factory=list)


_Effects = dict[Hashable, _Effect]


def combine_rules(merge: Merge, trees: TreeMerger, sheet: str, frames: Trio[Node]) -> None:
    """Give each rule of the target the cells that the source gave it, and take those it took."""
    for tag in ("cfRule", "dataValidation"):
        had, has, present = (_effects(each, tag) for each in frames)
        gains, losses = _gains(had, has), _gains(has, had)
        if not (gains or losses):
            continue
        for area, own, other in _clashes(had, has, present, is_exclusive=tag == "dataValidation"):
            merge.three_way.conflict(merge.address_of(sheet, area), own, other)
        for key, areas in losses.items():
            for element in present[key].elements if key in present else ():
                _take_cells(element, areas)
        present = _effects(frames.target, tag)
        for key, areas in gains.items():
            for element in has[key].elements:
                _give_cells(
                    trees,
                    Node(element, frames.source.source),
                    areas,
                    present.get(key),
                    frames.target,
                )


def remove_rules(frame: Element) -> None:
    """Take all the rules out of a sheet."""
    for rule in rules_in(frame):
        remove_from_list(rule.element)


def _effects(frame: Node, tag: str) -> _Effects:
    effects: _Effects = defaultdict(_Effect)
    for element in frame.element.iter(f"{{*}}{tag}"):
        if areas := _rule_of(element).areas:
            node = Node(_at_first_cell(element), frame.source)
            node.claim_attribute("priority")
            # The same scale over two ranges is two rules, since each ranks its own cells.
            is_ranking = element.get("type") in _RANKING
            effect = effects[node.digest, is_ranking and bounds_of(areas).top_left]
            effect.phrase = effect.phrase or phrase_of(Node(element, frame.source))
            effect.elements.append(element)
            effect.areas += areas
    return dict(effects)


def _rule_of(element: Element) -> Rule:
    return Rule(parent_of(element) if tag_of(element) == "cfRule" else element)


def _alone(element: Element) -> Element:
    """Return a copy of a rule, in a group of its own if it is a conditional format."""
    if tag_of(element) != "cfRule":
        return deepcopy(element)
    group = parent_of(element)
    copy = group.makeelement(group.tag, group.attrib, group.nsmap)
    copy.extend(deepcopy(each) for each in group if each is element or tag_of(each) != "cfRule")
    return copy


def _at_first_cell(element: Element) -> Element:
    """Return a copy of a rule as it would apply to A1, which is the same wherever it applies."""
    Rule(copy := _alone(element)).apply_to(_FIRST_CELL)
    for each in copy.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f"):
        each.text = each.text and respelled(each.text)
    return next(copy.iter(str(element.tag)))


def _gains(old: _Effects, new: _Effects) -> dict[Hashable, list[Area]]:
    """Return the cells to which each rule applies only in the new version."""
    gains = ((key, without(x.areas, old.get(key, _Effect()).areas)) for key, x in new.items())
    return {key: areas for key, areas in gains if areas}


def _clashes(
    had: _Effects, has: _Effects, present: _Effects, *, is_exclusive: bool
) -> Iterator[tuple[Area, str | None, str | None]]:
    """Yield the cells whose rule the two sides changed differently, with what each has there.

    A cell can have many conditional formats, and only one rule if `is_exclusive`.
    """
    gains = _gains(had, has), _gains(had, present)
    other_losses = _gains(present, had)
    disputed = [
        area
        for key, lost in _gains(has, had).items()
        for area in _common(lost, other_losses.get(key, []))
    ]
    if is_exclusive:
        own, other = ([area for areas in each.values() for area in areas] for each in gains)
        disputed += _common(own, other)
    for area in disputed:
        new = [[key for key, x in each.items() if any(map(area.overlaps, x))] for each in gains]
        if set(new[0]) != set(new[1]):
            yield area, _phrases(has, new[0]), _phrases(present, new[1])


def _phrases(effects: _Effects, keys: list[Hashable]) -> str | None:
    return "; ".join(effects[key].phrase for key in keys) or None


def _common(one: list[Area], other: list[Area]) -> list[Area]:
    return [shared for first in one for second in other if (shared := first.within(second))]


def _take_cells(element: Element, cells: list[Area]) -> None:
    had = _rule_of(element).areas
    if (areas := without(had, cells)) != had:
        _set_cells(element, areas)


def _give_cells(
    trees: TreeMerger, rule: Node, gained: list[Area], present: _Effect | None, frame: Node
) -> None:
    """Apply a rule of the source to its new cells, by extending the target's if it has that."""
    present, areas = present or _Effect(), _rule_of(rule.element).areas
    if not (new := without(_common(areas, gained), present.areas)):
        return
    for element in present.elements:
        if _common(areas, had := _rule_of(element).areas):
            _set_cells(element, [*had, *new])
            return
    _add(trees, rule, frame, new)


def _set_cells(element: Element, areas: list[Area]) -> None:
    """Give a rule other cells. The conditional formats that shared its range keep theirs."""
    holder = _rule_of(element).element
    if len(holder.findall("{*}cfRule")) > 1:
        holder.addnext(own := _alone(element))
        own.replace(next(own.iterchildren("{*}cfRule")), element)
        holder = own
    if areas:
        Rule(holder).apply_to(coalesced(areas))
    else:
        remove_from_list(holder)


def _add(trees: TreeMerger, rule: Node, frame: Node, areas: list[Area]) -> None:
    original = _rule_of(rule.element).element
    copy = trees.copy(Node(_alone(rule.element), rule.source), frame.source.part)
    Rule(copy).apply_to(coalesced(areas))
    for each in copy.iterfind("{*}cfRule[@priority]"):
        _free_priority(frame.element, whole_number(each.get("priority")))
    _append(_list_like(parent_of(original), frame.element), copy)


def _free_priority(frame: Element, priority: int) -> None:
    """Make room for a rule among the others, before the one that has its priority."""
    ranks = {x: whole_number(x.get("priority")) for x in frame.iterfind(".//{*}cfRule[@priority]")}
    if priority in ranks.values():
        for each, rank in ranks.items():
            each.set("priority", str(rank + (rank >= priority)))


def _list_like(model: Element, frame: Element) -> Element:
    """Return the element of a sheet that is like one in another, made if need be."""
    if (outer := model.getparent()) is None:
        return frame
    parent = _list_like(outer, frame)
    alike = (x for x in parent.iterchildren(str(model.tag)) if x.get("uri") == model.get("uri"))
    if (found := next(alike, None)) is None:
        _append(parent, found := parent.makeelement(model.tag, model.attrib, model.nsmap))
    return found


def _append(parent: Element, child: Element) -> None:
    if parent.getparent() is None:
        insert(parent, child)
    else:
        parent.append(child)
