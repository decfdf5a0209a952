"""Fills the tags in a workbook's cells."""

import re
from collections.abc import Iterator
from itertools import groupby

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.templates.jinja import (
    Context,
    evaluated,
    explaining,
    loop_in,
    only_placeholder,
)
from functions.documents.templates.strings import fill_text
from functions.documents.templates.tags import TAG_START
from functions.documents.workbook.book import Cell
from functions.documents.workbook.editing import BookEditor
from functions.documents.workbook.formulas import Formula
from functions.documents.workbook.formulas.superseded import Formulas


def fill_cells(package: Package, context: Context) -> list[str]:
    editor = BookEditor(package)
    for sheet in editor.book.sheets:
        rows = [list(row) for _, row in groupby(editor.book.cells(sheet), lambda cell: cell.row)]
        for row in rows:
            if loops := [loop for cell in row if (loop := loop_in(cell.text, "tr"))]:
                _repeat(editor, row, loops[0], context, is_last=row is rows[-1])
                continue
            for cell in (
                each for each in row if each.string is not None and TAG_START.search(each.text)
            ):
                editor.put(sheet, cell.row, cell.column, _filled(cell, cell.text, context))
    return editor.finish()


def _repeat(
    editor: BookEditor, row: list[Cell], loop: re.Match[str], context: Context, is_last: bool
) -> None:
    first, book = row[0], editor.book
    if not is_last or any(each.sheet == first.sheet for each in book.tables):
        raise CannotEdit(
            f"The repeated row at {first.address} must be the last of a sheet with no table, since "
            "moving cells would leave references behind. For a table, use append_rows."
        )
    with explaining(first.address, context):
        items = list(evaluated(loop[2], context))
    grid, formulas = book.grid(first.sheet), Formulas(book)
    for cell in (
        x for x in formulas.cells.values() if (x.sheet, x.row) != (first.sheet, first.row)
    ):
        ranges = formulas.ranges_in(formulas.text_of(cell), cell.sheet) or ()
        if len(items) > 1 and any((s, x.bottom) == (first.sheet, first.row) for s, x in ranges):
            raise CannotEdit(
                f"The formula at {cell.address} ends at the repeated row, and would miss the new "
                "ones. In the template, let its range go well below that row."
            )
    styles = {column: element.get("s") for _, column, element in grid.cells([first.row])}
    for cell in row if not items else ():
        editor.put(cell.sheet, cell.row, cell.column, None)
    for number, item in enumerate(items, first.row):
        for column, style in styles.items():
            if style:
                grid.edit(number, column).set("s", style)
        for cell, value in _values(row, number, loop, {**context, loop[1]: item}, formulas):
            editor.put(cell.sheet, number, cell.column, value)


def _values(
    row: list[Cell], number: int, loop: re.Match[str], context: Context, formulas: Formulas
) -> Iterator[tuple[Cell, object]]:
    for cell in row:
        if cell.formula is not None:
            yield cell, Formula(formulas.text_at(cell, number))
        elif cell.string is None:
            yield cell, cell.value
        else:
            yield cell, _filled(cell, _without_loop(cell.text), context)


def _filled(cell: Cell, text: str, context: Context) -> object:
    """A cell that is one placeholder gets the value itself, so that a number stays one."""
    with explaining(cell.address, context):
        if expression := only_placeholder(text, str(cell.address)):
            value = evaluated(expression, context)
            return str(value) if isinstance(value, list | dict | tuple) else value
        return fill_text(text, context, str(cell.address))


def _without_loop(text: str) -> str:
    loop = loop_in(text, "tr")
    return text[: loop.start()] + text[loop.end() :] if loop else text
