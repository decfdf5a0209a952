"""Makes room for the copies of a row that a template repeats."""

import re
from collections.abc import Iterator

from lxml import etree

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import parent_of
from functions.documents.workbook.areas import LAST_COLUMN, Area, Place
from functions.documents.workbook.axes import Axis, Layout
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.formulas import StoredFormula
from functions.documents.workbook.formulas.blocks import all_blocks
from functions.documents.workbook.formulas.references import (
    Corner,
    Reference,
    references_in,
    rewrite_references,
    sheet_of,
)
from functions.documents.workbook.places import listed
from functions.documents.workbook.rewriting.mapping import Growth
from functions.documents.workbook.structure.moving import apply_layout
from functions.documents.workbook.structure.neighbours import copy_sparklines, format_rows
from functions.documents.workbook.structure.operations import check_fits

_AUTOSUM = re.compile(r"=(SUM\(|SUBTOTAL\([0-9]+,)(\$?[A-Z]+\$?([0-9]+))\)")


def repeat_row(editor: BookEditor, sheet: str, row: int, copies: int) -> list[str]:
    """Insert empty rows below a row, with its formats, merges and rules, and return notes.

    A range that ends at that row, such as that of a total under it, takes them in.
    """
    _spell_totals_as_ranges(editor, sheet, row)
    editor.save()
    _check_repeatable(editor, sheet, row)
    check_fits(new := Area(row + 1, 1, row + copies, LAST_COLUMN))
    ending = [x for x in editor.book.tables_on(sheet) if x.body.bottom == row]
    areas = {x.name: x.area._replace(bottom=x.area.bottom + copies) for x in ending}
    growth = Growth(sheet, new._replace(top=row, bottom=row), new.rows)
    notes = apply_layout(editor, sheet, Layout(Axis(inserted=[new.rows])), [growth], areas)
    format_rows(editor, sheet, new, row, whole=True)
    copy_sparklines(editor.book.grid(sheet), new, row)
    _repeat_merges(editor, sheet, new)
    _fix_references_below(editor, sheet, new)
    editor.book.grid(sheet).save()
    editor.save()
    if readers := list(_readers_of_one_cell(editor.book, sheet, row)):
        notes.append(
            f"The formula at {listed(readers)} reads only the first of the repeated rows. To take "
            f"in all of them, give it a range in the template, such as SUM(B{row}:B{row})."
        )
    return notes


def _check_repeatable(editor: BookEditor, sheet: str, row: int) -> None:
    if area := editor.spans(sheet).arrays.overlapping(Area(row, 1, row, LAST_COLUMN)):
        raise CannotEdit(
            f"The repeated row holds the array formula of {area}, which cannot be copied. In "
            "the template, give each of those cells a formula of its own."
        )


def _spell_totals_as_ranges(editor: BookEditor, sheet: str, row: int) -> None:
    """Turn `SUM(B5)`, which is what Excel's AutoSum writes under one row, into `SUM(B5:B5)`."""
    formulas = editor.book.grid(sheet).formulas()
    rows = {each.row for each in formulas if each.row > row and _AUTOSUM.fullmatch(f"={each.text}")}
    for cell in list(editor.book.cells(sheet, rows)):
        match = _AUTOSUM.fullmatch(editor.book.formula_of(cell) or "")
        if match and int(match[3]) == row:
            _replace_formula(editor, cell, f"{match[1]}{match[2]}:{match[2]})")


def _repeat_merges(editor: BookEditor, sheet: str, new: Area) -> None:
    """Give each row of `new` the merged ranges that lie within the row just above it."""
    grid, merged = editor.book.grid(sheet), editor.spans(sheet).merged
    for entry in grid.frame.findall("{*}mergeCells/{*}mergeCell"):
        area = grid.area(entry.get("ref"))
        if area.top == area.bottom == new.top - 1:
            grid.edit_frame()
            listing = parent_of(entry)
            for copy in (area._replace(top=row, bottom=row) for row in new.rows):
                etree.SubElement(listing, entry.tag, ref=str(copy))
                merged.add(copy)
            listing.set("count", str(len(listing)))


def _fix_references_below(editor: BookEditor, sheet: str, new: Area) -> None:
    """Put a `$` where the repeated row refers below itself, so that each copy reads that cell."""

    def fixed(corner: Corner) -> Corner:
        return corner._replace(is_row_absolute=True) if (corner.row or 0) > new.bottom else corner

    def followed(each: Reference) -> Reference:
        if sheet_of(each, sheet) != sheet:
            return each
        return each._replace(first=fixed(each.first), last=each.last and fixed(each.last))

    for cell in list(editor.book.cells(sheet, [new.top - 1])):
        old = (editor.book.formula_of(cell) or "").removeprefix("=")
        if (text := rewrite_references(old, followed)) != old:
            _replace_formula(editor, cell, text)


def _replace_formula(editor: BookEditor, cell: Cell, text: str) -> None:
    """Give a cell's formula another text. It stays an array formula if it is one."""
    is_array = cell.formula is not None and cell.formula.get("t") == "array"
    array = Area.of_cell(cell.row, cell.column) if is_array else None
    editor.put(cell.place, StoredFormula(text, array, "cm" in cell.element.attrib))


def _readers_of_one_cell(book: Book, sheet: str, row: int) -> Iterator[Place]:
    """Yield the formulas outside a row that refer to a single cell in it."""
    for block in all_blocks(book):
        if (block.sheet, block.top) != (sheet, row) and any(
            each.last is None and each.first.row == row and sheet_of(each, block.sheet) == sheet
            for each in references_in(block.formula)
        ):
            yield block.sheet, block.top, block.column
