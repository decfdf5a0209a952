"""Lets a new merge or validation replace those that it covers, as it would in Excel.

openpyxl keeps both. Excel repairs merges that overlap, and a cell can have only one validation.
"""

from collections.abc import Collection, Iterable, Iterator

from functions.documents.opc.xml import Element, parent_of
from functions.documents.workbook.areas import Area, area_named
from functions.documents.workbook.checking.frame import overlaps
from functions.documents.workbook.rewriting.rules import Rule
from functions.documents.workbook.structure.xml_lists import remove_from_list


def drop_covered_merges(frame: Element) -> None:
    """Remove each merged range of a sheet that repeats another, or lies wholly inside one."""
    entries = frame.iterfind("{*}mergeCells/{*}mergeCell")
    merges = {each: area for each in entries if (area := area_named(each.get("ref")))}
    overlapping = {area for pair in overlaps(merges.values()) for area in pair}
    last = {area: entry for entry, area in merges.items()}
    for entry, area in merges.items():
        is_covered = any(other != area and other.covers(area) for other in overlapping)
        if is_covered or entry is not last[area]:
            _remove(entry)


def validations_in(frame: Element) -> list[Element]:
    """Return a sheet's validations, with those among its extensions."""
    return list(frame.iter("{*}dataValidation"))


def narrow_validations(frame: Element, old: Collection[Element]) -> None:
    """Take the cells of a sheet's new validations away from these older ones."""
    rules = list(map(Rule, validations_in(frame)))
    taken = [area for rule in rules if rule.element not in old for area in rule.areas]
    for rule in [each for each in rules if each.element in old]:
        had = rule.areas
        areas = without(had, taken)
        if had and not areas:
            _remove(rule.element)
        elif areas != had:
            rule.apply_to(areas)


def without(areas: list[Area], holes: Iterable[Area]) -> list[Area]:
    """Return the cells of some areas that are in none of the holes."""
    for hole in holes:
        areas = [part for area in areas for part in _without(area, hole)]
    return areas


def _without(area: Area, hole: Area) -> Iterator[Area]:
    """Yield what is left of an area above, beside and below another."""
    if (cut := area.within(hole)) is None:
        yield area
        return
    parts = (
        area._replace(bottom=cut.top - 1),
        cut._replace(left=area.left, right=cut.left - 1),
        cut._replace(left=cut.right + 1, right=area.right),
        area._replace(top=cut.bottom + 1),
    )
    yield from (each for each in parts if each.size)


def _remove(entry: Element) -> None:
    listing = parent_of(entry)
    remove_from_list(entry)
    listing.set("count", str(len(listing)))
