"""Rewrites conditional formats and validations, whose formulas are those of their first cell."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from functions.documents.opc.xml import Element, tag_of
from functions.documents.workbook.areas import Area, bounds_of, coalesced
from functions.documents.workbook.formulas.shifting import wrapped
from functions.documents.workbook.rewriting.mapping import Usage
from functions.documents.workbook.rewriting.splitting import like_parts, new_areas
from functions.documents.workbook.rewriting.stored_references import (
    Context,
    StoredReference,
    stored_references,
)
from functions.documents.workbook.strings import escaped, unescaped

RULES = ("conditionalFormatting", "dataValidation")


class Rule:
    """A conditional format or a validation, in its first form or in that of Excel 2010."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.is_validation = tag_of(element) == "dataValidation"
        self._range: StoredReference | None = None
        self._formulas: list[StoredReference] = []
        for each in stored_references(element):
            if "sqref" in (each.attribute, tag_of(each.element)):
                self._range = each
            else:
                self._formulas.append(each)

    @property
    def areas(self) -> list[Area]:
        """Where it applies, or nothing if that is malformed, so that it is left alone."""
        try:
            return [Area.named(x) for x in self._range.text.split()] if self._range else []
        except ValueError:
            return []

    def formulas_at(self, row: int, column: int) -> tuple[str, ...]:
        """Return its formulas as they apply to a cell."""
        top, left, _, _ = bounds_of(self.areas)
        return tuple(wrapped(unescaped(x.text), row - top, column - left) for x in self._formulas)

    def apply_to(self, areas: list[Area], formulas: tuple[str, ...] | None = None) -> None:
        """Give it other cells and, if they are given, other formulas as they apply to A1."""
        formulas = self.formulas_at(1, 1) if formulas is None else formulas
        if self._range and areas != self.areas:
            self._range.write(" ".join(map(str, areas)))
        if areas:
            top, left, _, _ = bounds_of(areas)
            for stored, formula in zip(self._formulas, formulas, strict=True):
                if unescaped(stored.text) != (text := wrapped(formula, top - 1, left - 1)):
                    stored.write(escaped(text))

    def add_copy(self) -> "Rule":
        """Put a copy right after it, and return that."""
        self.element.addnext(copy := _without_ids(self.element))
        return Rule(copy)

    def is_like(self, other: "Rule") -> bool:
        """Return whether two rules differ at most in where they apply."""
        copies = [Rule(_without_ids(each.element)) for each in (self, other) if each.areas]
        for each in copies:
            each.apply_to([Area.of_cell(1, 1)])
        texts = [etree.tostring(each.element, with_tail=False) for each in copies]
        return len(texts) == 2 and texts[0] == texts[1]


def rules_in(frame: Element) -> list[Rule]:
    return [Rule(each) for each in frame.iter(*(f"{{*}}{tag}" for tag in RULES))]


def rewrite_rule(rule: Rule, context: Context) -> Iterator[Rule]:
    """Make each cell's rule read the cells that it read before, and yield what the rule becomes.

    As in Excel, it is split if one formula can no longer say that. A rule with no cells left gets
    an empty range.
    """
    areas = rule.areas
    if not areas:
        return
    groups = _parts_by_formulas(rule, context)
    if len(groups) > 1:
        for formulas, parts in reversed(list(groups.items())[1:]):
            (copy := rule.add_copy()).apply_to(coalesced(parts), formulas)
            yield copy
        formulas, parts = next(iter(groups.items()))
        rule.apply_to(coalesced(parts), formulas)
    else:
        new = [each for area in areas for each in new_areas(context.layout, area) if groups]
        is_cut = context.layout.is_partial and new != areas
        before, formulas_now = rule.formulas_at(1, 1), next(iter(groups), None)
        rule.apply_to(coalesced(new) if is_cut else new, formulas_now)
        if new and before != formulas_now and _rejoin(rule):
            return
    yield rule


def extend_rules(frame: Element, model: Area, new: Area) -> bool:
    """Make the rules of a row or a column apply to the new cells next to it as well.

    Return whether any changed.
    """
    rules = [(rule, rule.areas) for rule in rules_in(frame)]
    # A cell has only one validation, so one that is there already wins.
    validated = [x for rule, areas in rules if rule.is_validation for x in areas if x.overlaps(new)]
    has_changed = False
    for rule, areas in rules:
        taken = validated if rule.is_validation else areas
        extended = [each for area in areas for each in _extended(area, model, new, taken)]
        if extended != areas:
            rule.apply_to(extended)
            has_changed = True
    return has_changed


def _extended(area: Area, model: Area, new: Area, taken: list[Area]) -> list[Area]:
    """Return what an area becomes if it has cells in `model`, and can grow from there."""
    if (shared := area.within(model)) is None:
        return [area]
    if model.columns != new.columns:
        added = shared._replace(left=new.left, right=new.right)
    else:
        top = area.bottom + 1 if area.bottom in new.rows else new.top
        added = shared._replace(top=top, bottom=new.bottom)
    if not added.rows or any(map(added.overlaps, taken)):
        return [area]
    return joined if len(joined := coalesced([area, added])) == 1 else [area, added]


def _parts_by_formulas(rule: Rule, context: Context) -> dict[tuple[str, ...], list[Area]]:
    """Return the new places of a rule's cells, by their new formulas as those apply to A1."""
    mapping, sheet = context
    groups = defaultdict(list)
    for area in rule.areas:
        for part in like_parts(mapping, sheet or "", area, rule.formulas_at(area.top, area.left)):
            # At either end, a reference may wrap round the sheet or be pushed off it.
            middle = (part.top + part.bottom) // 2, (part.left + part.right) // 2
            # The cell is taken as a range, since a rule stays where it is when rows are sorted.
            cell, new = map(context.layout.new_area, (Area.of_cell(*middle), part))
            if cell and new:
                old = rule.formulas_at(*middle)
                followed = (mapping.formula(each, sheet, usage=Usage.FILLED) for each in old)
                groups[tuple(wrapped(x, 1 - cell.top, 1 - cell.left) for x in followed)].append(new)
    return groups


def _rejoin(rule: Rule) -> bool:
    """Give a rule's cells to the one before it if they have become alike, as after an undoing."""
    previous = rule.element.getprevious()
    if previous is None or previous.tag != rule.element.tag or not rule.is_like(Rule(previous)):
        return False
    (other := Rule(previous)).apply_to(coalesced([*other.areas, *rule.areas]))
    rule.apply_to([])
    return True


def _without_ids(element: Element) -> Element:
    copy = deepcopy(element)
    for each in copy.iter("{*}*"):
        for name in [x for x in each.attrib if x == "id" or str(x).endswith("}uid")]:
            del each.attrib[name]
    return copy
