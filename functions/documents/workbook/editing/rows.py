"""Gives new rows what the row above them has: its height, merges, validations and formats."""

from collections.abc import Iterator

from lxml import etree

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.formulas.references import Reference, rewrite_references
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.strings import escaped

_HEIGHT = ("ht", "customHeight")
_LAYOUT = (*_HEIGHT, "s", "customFormat", "outlineLevel", "thickTop", "thickBot")


def check_fits(new: Area) -> None:
    """Refuse new rows that go past the edge of a sheet."""
    if new.bottom > LAST_ROW or new.right > LAST_COLUMN:
        raise CannotEdit(
            f"A sheet holds {LAST_ROW:,} rows and {LAST_COLUMN:,} columns. Put the rest on another."
        )


def extend_formats(editor: BookEditor, sheet: str, new: Area, *, whole_rows: bool) -> None:
    """Format the cells of `new` like those in the row just above it.

    Validations and conditional formats grow to take them in. With `whole_rows`, the rows
    themselves take that row's style and outline level, and not only its height.
    """
    grid = editor.book.grid(sheet)
    for number, model in grid.row_elements([new.top - 1]):
        names = _LAYOUT if whole_rows else _HEIGHT
        layout = {name: value for name in names if (value := model.get(name))}
        cells = [(n, x) for n, x in grid.cells_in(number, model) if n in new.columns and x.get("s")]
        for row in new.rows:
            if layout and (whole_rows or (layout.get("customHeight") and row not in grid.rows)):
                grid.edit_row(row).attrib.update(layout)
            for column, cell in cells:
                editor.copy_style(cell, (sheet, row, column))
    _extend_rules(grid, new)


def extend_filter(editor: BookEditor, sheet: str, new: Area) -> None:
    """Make a sheet's filter take in the rows of `new`, if it ends just above them."""
    grid = editor.book.grid(sheet)
    for filter in grid.frame.iterchildren("{*}autoFilter"):
        if filter.get("ref") and (area := grid.area(filter.get("ref"))).bottom == new.top - 1:
            grid.edit_frame()
            filter.set("ref", str(area._replace(bottom=new.bottom)))


def extend_print_area(editor: BookEditor, sheet: str, new: Area) -> None:
    """Make a sheet's print area take in the rows of `new`, if it ends just above them."""

    def extended(reference: Reference) -> Reference:
        last = reference.last or reference.first
        if last.row != new.top - 1:
            return reference
        return reference._replace(last=last._replace(row=new.bottom))

    book = editor.book
    for index, name in enumerate(book.names):
        is_print_area = (name.name, name.sheet) == ("_xlnm.Print_Area", sheet)
        if is_print_area and (areas := rewrite_references(name.formula, extended)) != name.formula:
            book.package.changed(book.package.main)
            name.element.text = escaped(areas)
            book.names[index] = name._replace(formula=areas)


def repeat_merges(editor: BookEditor, sheet: str, new: Area) -> None:
    """Give each row of `new` the merged ranges that lie within the row just above it."""
    grid, merged = editor.book.grid(sheet), editor.spans(sheet).merged
    for entry in grid.frame.findall("{*}mergeCells/{*}mergeCell"):
        area = grid.area(entry.get("ref"))
        if area.top == area.bottom == new.top - 1:
            grid.edit_frame()
            listing = parent_of(entry)
            for copy in (area._replace(top=row, bottom=row) for row in new.rows):
                if not merged.overlapping(copy):
                    etree.SubElement(listing, entry.tag, ref=str(copy))
                    merged.add(copy)
            listing.set("count", str(len(listing)))


def _extend_rules(grid: Grid, new: Area) -> None:
    rules = [
        (rule, _areas_of(rule))
        for rule in grid.frame.iter("{*}dataValidation", "{*}conditionalFormatting")
    ]
    # A cell has only one validation, so one that is there already wins.
    validated = [
        area
        for rule, areas in rules
        if tag_of(rule) == "dataValidation"
        for area in areas
        if area.overlaps(new)
    ]
    for rule, areas in rules:
        taken = validated if tag_of(rule) == "dataValidation" else areas
        extended = [each for area in areas for each in _extended(area, new, taken)]
        if extended != areas:
            grid.edit_frame()
            _set_ranges(rule, " ".join(map(str, extended)))


def _extended(area: Area, new: Area, taken: list[Area]) -> Iterator[Area]:
    """Yield what an area becomes if it has cells just above `new`, and can grow down."""
    left, right = max(area.left, new.left), min(area.right, new.right)
    added = Area(area.bottom + 1, left, new.bottom, right)
    can_grow = area.top < new.top <= added.top <= added.bottom and left <= right
    if not can_grow or any(map(added.overlaps, taken)):
        yield area
    elif (left, right) == (area.left, area.right):
        yield area._replace(bottom=new.bottom)
    else:
        yield from (area, added)


def _areas_of(rule: Element) -> list[Area]:
    """Return where a rule applies, or nothing if that is malformed, so that it is left alone."""
    # The rules that came with Excel 2010 say it in a child.
    names = rule.get("sqref") or rule.findtext("{*}sqref") or ""
    try:
        return [Area.named(each) for each in names.split()]
    except ValueError:
        return []


def _set_ranges(rule: Element, names: str) -> None:
    if (child := rule.find("{*}sqref")) is None:
        rule.set("sqref", names)
    else:
        child.text = names
