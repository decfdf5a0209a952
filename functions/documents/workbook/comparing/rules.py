"""Compares what a sheet applies to ranges: merges, conditional formats, validations and links."""

from collections.abc import Hashable
from typing import NamedTuple

from functions.documents.compare import phrases
from functions.documents.compare.alignment import align
from functions.documents.compare.changes import ChangeKind
from functions.documents.opc.xml import Element, parent_of, remove, tag_of
from functions.documents.workbook.areas import Area, bounds_of
from functions.documents.workbook.comparing.markup.spreadsheet import phrase_of
from functions.documents.workbook.comparing.sheet_pair import SheetPair, Side
from functions.documents.workbook.reading.cell_styles import number_in

_NEWER_FORMATS = "extLst/ext[@uri='{78C0D931-6437-407d-A8EE-F0AAD7539E65}']"
_NEWER_VALIDATIONS = "extLst/ext[@uri='{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}']"
_PATHS = (
    "mergeCells/mergeCell",
    "conditionalFormatting/cfRule",
    f"{_NEWER_FORMATS}/conditionalFormattings/conditionalFormatting/cfRule",
    "dataValidations/dataValidation",
    f"{_NEWER_VALIDATIONS}/dataValidations/dataValidation",
    "hyperlinks/hyperlink",
)


class _Rule(NamedTuple):
    """Something that applies to ranges: a merge, a conditional format, a validation or a link."""

    tag: str
    kind: ChangeKind
    ranges: str
    phrase: str

    def __str__(self) -> str:
        return f"{self.phrase} over {self.ranges}"


def compare_rules(sheet: SheetPair, old: Element, new: Element) -> None:
    """Take the rules out of copies of a sheet's two frames, and compare them."""
    _compare(sheet, _take_rules(sheet.old, old), _take_rules(sheet.new, new))


def _take_rules(side: Side, frame: Element) -> list[_Rule]:
    """Conditional formats come in the order in which they apply."""
    paths = ("{*}" + each.replace("/", "/{*}") for each in _PATHS)
    elements = [each for path in paths for each in frame.iterfind(path)]
    elements.sort(key=lambda each: number_in(each.get("priority")))
    holders = {each: parent_of(each) for each in elements if tag_of(each) == "cfRule"}
    for each in (*elements, *set(holders.values())):
        remove(each)
    rules = (_rule(side, each, holders.get(each)) for each in elements)
    return [each for each in rules if each.ranges]  # The others went with their cells.


def _rule(side: Side, element: Element, holder: Element | None) -> _Rule:
    node = side.node(element)
    node.claim_attribute("priority")
    place = node if holder is None else side.node(holder)
    ranges = place.claim_attribute("sqref" if "sqref" in place.attributes else "ref")
    if ranges is None and (in_text := place.find("xm:sqref")):
        ranges = in_text.claim_text()
        if in_text.is_empty:
            place.claim_child(in_text)
    phrase = phrase_of(node)
    if place is not node and not place.is_empty:
        phrase += f" in {phrase_of(place)}"
    term = phrases.term_of(node)
    names = sorted((ranges or "").replace("$", "").split(), key=_position)
    listed = "nothing" if ranges is None else " ".join(names)
    return _Rule(tag_of(element), (term and term.kind) or "other", listed, phrase)


def _position(name: str) -> Area:
    try:
        return Area.named(name)
    except ValueError:
        return Area.of_cell(1, 1)


def _compare(sheet: SheetPair, old: list[_Rule], new: list[_Rule]) -> None:
    def by_phrase(rule: _Rule) -> Hashable:
        return None if rule.tag == "mergeCell" else rule.phrase

    def overlap(one: _Rule, other: _Rule) -> float:
        is_merge = one.tag == other.tag == "mergeCell"
        return is_merge and _position(one.ranges).overlaps(_position(other.ranges))

    if old == new:
        return
    for tag in dict.fromkeys(each.tag for each in (*old, *new)):
        sides = [[each for each in side if each.tag == tag] for side in (old, new)]
        if tag != "cfRule":
            sides = [sorted(side, key=lambda x: _position(x.ranges.split()[0])) for side in sides]
        keys = (str, lambda rule: rule.ranges, by_phrase)
        for had, has, is_moved in align(sides[0], sides[1], keys, overlap):
            if rule := has or had:
                _report_rule(sheet, rule, had, has, is_moved and tag == "cfRule")


def _report_rule(
    sheet: SheetPair, rule: _Rule, old: _Rule | None, new: _Rule | None, is_reordered: bool
) -> None:
    names = rule.ranges.split()
    area = bounds_of(map(_position, names))
    is_in_address = all(each.ranges == str(area) for each in (old, new) if each)
    before, after = (x and (x.phrase if is_in_address else str(x)) for x in (old, new))
    if old != new:
        sheet.report(area, rule.kind, before or None, after or "removed")
    elif is_reordered:
        sheet.report(area, rule.kind, None, f"{after} now applies before or after other rules")
