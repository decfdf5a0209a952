"""Carries what a sheet's XML has around the cells: merges, rules, links, views and printing."""

from copy import deepcopy

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, remove
from functions.documents.workbook.areas import Area, area_named, cell_name
from functions.documents.workbook.merging.features import overlaps
from functions.documents.workbook.merging.features.conditional_formats import merge_rules
from functions.documents.workbook.merging.features.elements import comparable, merge, pop_children
from functions.documents.workbook.merging.features.formulas import store_rules
from functions.documents.workbook.merging.features.parts import Parts

_CARRIED_ELSEWHERE = (
    *("dimension", "sheetFormatPr", "cols", "sheetData"),
    *("drawing", "legacyDrawing", "tableParts"),
)
_CHART_SHEET_PICTURES = ("picture", "drawingHF")


def carry_sheet(parts: Parts, sheet: str) -> None:
    """Carry the changes to the XML of a worksheet or a chart sheet."""
    versions = parts.versions
    base, edited = (parts.portable(x, x.parts[sheet]) for x in (versions.base, versions.edited))
    for root in (base, edited):
        _simplify(root)
    if comparable(base) == comparable(edited):
        return
    if len(pop_children(base, *_CHART_SHEET_PICTURES)) != len(
        pop_children(edited, *_CHART_SHEET_PICTURES)
    ):
        raise CannotEdit(
            f"reapply cannot carry a picture behind the chart sheet {sheet} or in its header, "
            "since openpyxl does not save its image. Leave that as it was."
        )
    _drop_repeated_code_name(parts, sheet, base, edited)
    had, has = (pop_children(each, "conditionalFormatting") for each in (base, edited))
    with parts.editing(versions.target.parts[sheet]) as target:
        _split_changed_links(base, edited, target)
        validations = set(overlaps.validations_in(target))
        merge(base, edited, target)
        merge_rules(had, has, target)
        _scroll_to_new_panes(base, edited, target)
        store_rules(versions.target, sheet, target)
        overlaps.drop_covered_merges(target)
        overlaps.narrow_validations(target, validations)


def _simplify(root: Element) -> None:
    """Remove what is carried elsewhere, and what openpyxl writes though it says nothing."""
    pop_children(root, *_CARRIED_ELSEWHERE)
    for line in root.findall("{*}headerFooter/*"):
        if not line.text:
            remove(line)
    for setup in root.iterfind("{*}pageSetup"):
        for name in ("horizontalDpi", "verticalDpi"):
            if setup.get(name) == "0":  # Excel writes that, but its schema forbids it.
                del setup.attrib[name]
    for view in root.iterfind("{*}sheetViews/{*}sheetView"):
        # Freezing panes that were frozen repeats their selections, which Excel does not accept.
        last = {each.get("pane"): each for each in view.iterfind("{*}selection")}
        for each in view.findall("{*}selection"):
            if each is not last[each.get("pane")]:
                remove(each)


def _drop_repeated_code_name(parts: Parts, sheet: str, base: Element, edited: Element) -> None:
    """Keep a copied sheet from taking the name by which macros know the original."""
    book, path = parts.versions.base, "{*}sheetPr[@codeName]"
    if (properties := edited.find(path)) is None or base.find(path) is not None:
        return
    others = (book.grid(each).frame.find(path) for each in book.sheets if each != sheet)
    if properties.get("codeName") in {each.get("codeName") for each in others if each is not None}:
        del properties.attrib["codeName"]


def _split_changed_links(base: Element, edited: Element, target: Element) -> None:
    """Give each cell of a linked range its own link, as openpyxl does, if one of them changed."""
    path = "{*}hyperlinks/{*}hyperlink"
    kept = set(map(comparable, edited.iterfind(path)))
    areas = {each: area_named(each.get("ref")) for each in base.iterfind(path)}
    changed = [area for each, area in areas.items() if area and comparable(each) not in kept]
    if not changed:
        return
    for link in target.findall(path):
        area = area_named(link.get("ref"))
        if area and area.size > 1 and area not in changed and any(map(area.overlaps, changed)):
            _split_link(link, [each for each in areas.values() if each and each.overlaps(area)])


def _split_link(link: Element, cells: list[Area]) -> None:
    for cell in cells:
        link.addprevious(copy := deepcopy(link))
        copy.set("ref", cell_name(cell.top, cell.left))
        for name in [each for each in copy.attrib if each.endswith("}uid")]:
            del copy.attrib[name]
    remove(link)


def _scroll_to_new_panes(base: Element, edited: Element, target: Element) -> None:
    """Scroll a sheet to its top if panes were frozen, since Excel freezes the rows in view."""
    path = "{*}sheetViews/{*}sheetView"
    for old, new, view in zip(*(x.iterfind(path) for x in (base, edited, target)), strict=False):
        is_frozen = old.find("{*}pane") is None and new.find("{*}pane") is not None
        if is_frozen and old.get("topLeftCell") == new.get("topLeftCell"):
            view.attrib.pop("topLeftCell", None)
