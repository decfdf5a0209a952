"""Carries the changes to a sheet's conditional formats, rule by rule.

A data bar may have a twin among the sheet's extensions, which openpyxl drops and Excel prefers.
The twin follows its rule.
"""

from collections.abc import Hashable
from copy import deepcopy

from lxml import etree

from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.workbook.merging.features.elements import (
    comparable,
    counterparts,
    insert,
    merge,
    paired,
)
from functions.documents.workbook.merging.features.schema import ranges_in
from functions.documents.workbook.structure.xml_lists import remove_from_list

_FORMULA_OF_A_TWIN = "{http://schemas.microsoft.com/office/excel/2006/main}f"


def merge_rules(base: list[Element], edited: list[Element], frame: Element) -> None:
    """Carry the changes between two lists of `conditionalFormatting` onto a sheet."""
    if list(map(comparable, base)) == list(map(comparable, edited)):
        return
    had, has = _rules_in(base), _rules_in(edited)
    present = _rules_in(frame.findall("{*}conditionalFormatting"))
    originals = counterparts(had, present, _position, _rank)
    twins = {each.get("id"): each for each in frame.iterfind("{*}extLst//{*}cfRule[@id]")}
    ranked = {}
    for old, new, _ in paired(had, has, _effect, _look, _position, _rank):
        rule = originals.get(old)
        twin = None if rule is None else twins.get(rule.findtext("{*}extLst/*/{*}id", ""))
        if new is None:
            _remove(rule, twin)
        elif old is None or (rule is None and _effect(old) != _effect(new)):
            ranked[_add(frame, new)] = _priority(new) > len(had)
        elif rule is not None:
            _change(old, new, rule, twin)
            if _priority(old) != _priority(new):
                ranked[rule] = False
    _separate_priorities(frame, ranked)


def _rules_in(groups: list[Element]) -> list[Element]:
    return sorted((rule for each in groups for rule in each.iterfind("{*}cfRule")), key=_priority)


def _priority(rule: Element) -> int:
    digits = rule.get("priority", "")
    return int(digits) if digits.isdecimal() else 0


def _ranges(rule: Element) -> Hashable:
    return ranges_in(parent_of(rule).get("sqref"))


def _look(rule: Element) -> Hashable:
    return comparable(rule, "priority")


def _effect(rule: Element) -> Hashable:
    return _ranges(rule), _look(rule)


def _rank(rule: Element) -> Hashable:
    return _priority(rule), rule.get("type")


def _position(rule: Element) -> Hashable:
    return _ranges(rule), _rank(rule)


def _add(frame: Element, rule: Element) -> Element:
    group = parent_of(rule)
    insert(frame, frame.makeelement(group.tag, group.attrib)).append(copy := deepcopy(rule))
    return copy


def _remove(*rules: Element | None) -> None:
    for rule in rules:
        if rule is not None:
            is_alone = len(parent_of(rule).findall("{*}cfRule")) == 1
            remove_from_list(parent_of(rule) if is_alone else rule)


def _change(old: Element, new: Element, rule: Element, twin: Element | None) -> None:
    merge(old, new, rule)
    if _ranges(old) != _ranges(new):
        ranges = parent_of(new).get("sqref", "")
        _set_apart(rule).set("sqref", ranges)
        if twin is not None:
            for each in _set_apart(twin).iterfind("{*}sqref"):
                each.text = ranges
    if twin is not None:
        limits = (each.iter("{*}cfvo") for each in (old, new, twin))
        for was, now, limit in zip(*limits, strict=False):
            if comparable(was) != comparable(now):
                _set_limit(limit, now)


def _set_apart(rule: Element) -> Element:
    """Return the group of a rule, having moved the rule to one of its own if it shared one."""
    group = parent_of(rule)
    if len(group.findall("{*}cfRule")) > 1:
        group.addnext(own := deepcopy(group))
        own[:] = [rule, *(each for each in own if tag_of(each) != "cfRule")]
    return parent_of(rule)


def _set_limit(limit: Element, like: Element) -> None:
    """Make an end of a twin's scale like that of its rule."""
    limit.clear()
    limit.set("type", like.get("type", "num"))
    if like.get("type") not in ("min", "max"):
        etree.SubElement(limit, _FORMULA_OF_A_TWIN).text = like.get("val")


def _separate_priorities(frame: Element, ranked: dict[Element, bool]) -> None:
    """Give rules their own priorities, where others have those that openpyxl gave them.

    openpyxl numbers a new rule by counting those that it knows. `ranked` tells for each rule
    whether it was numbered so, and then goes last. Any other goes before the rule that it meets.
    """
    settled = [each for each in frame.iterfind(".//{*}cfRule[@priority]") if each not in ranked]
    taken = set(map(_priority, settled))
    for rule, goes_last in ranked.items():
        if _priority(rule) in taken and goes_last:
            rule.set("priority", str(max(taken) + 1))
        elif _priority(rule) in taken:
            for each in settled:
                if _priority(each) >= _priority(rule):
                    each.set("priority", str(_priority(each) + 1))
            taken = set(map(_priority, settled))
        settled.append(rule)
        taken.add(_priority(rule))
