"""Fills the tags in a workbook's cells."""

import re
from collections.abc import Iterator
from itertools import groupby

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.runs import Runs, overwrite
from functions.documents.templates.frames import Frame
from functions.documents.templates.jinja import (
    Context,
    evaluated,
    explaining,
    loop_in,
    only_placeholder,
)
from functions.documents.templates.strings import fill_string
from functions.documents.templates.tags import TAG_START, WHOLE_TAG, tags_in
from functions.documents.workbook.areas import LAST_COLUMN, Area, Place, address_of
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.rows import (
    check_fits,
    extend_filter,
    extend_formats,
    extend_print_area,
    repeat_merges,
)
from functions.documents.workbook.formulas.blocks import blocks_of
from functions.documents.workbook.formulas.inputs import Inputs
from functions.documents.workbook.strings import rewritten, text_of
from ontology.errors import listing

_ASSIGNMENT = re.compile(r"set\s+(\w+)\s*=(.*)", re.DOTALL)


def fill_cells(package: Package, context: Context) -> list[str]:
    """Fill every cell that has a tag, in reading order, and return notes for the caller."""
    editor = package.view(BookEditor)
    variables = dict(context)
    unfilled: list[str] = []
    frames = {sheet: Frame(editor.book, sheet) for sheet in editor.book.sheets}
    for sheet, frame in frames.items():
        last_row = editor.book.last_row(sheet)
        for _, group in groupby(editor.book.cells(sheet), lambda cell: cell.row):
            row = list(group)
            unfilled += [f"the formula at {x.address}" for x in row if _formula_has_tag(x)]
            if loops := [loop for x in row if x.is_text and (loop := loop_in(x.text, "tr"))]:
                frame.repeat_links(last_row, _repeat(editor, row, loops[0], variables, last_row))
                continue
            for cell in filter(_has_tag, row):
                variables |= _fill(editor, cell, cell.place, variables)
    notes = editor.finish()
    for frame in frames.values():
        frame.fill(variables)
        unfilled += frame.unfilled()
    if unfilled:
        notes.append(
            f"The tags in {listing(unfilled, 10)} were left, since fill does not reach there. "
            "Put such a tag in a cell that the formula reads, and rename a sheet with openpyxl."
        )
    return notes


def _has_tag(cell: Cell) -> bool:
    return cell.is_text and bool(TAG_START.search(cell.text))


def _formula_has_tag(cell: Cell) -> bool:
    return cell.formula is not None and bool(WHOLE_TAG.search(cell.formula.text or ""))


def _repeat(
    editor: BookEditor, row: list[Cell], loop: re.Match[str], context: Context, last_row: int
) -> list[Context]:
    """Write a row once for each item of its loop, and return the context of each."""
    sheet, first, _ = row[0].place
    if first != last_row or any(each.sheet == sheet for each in editor.book.tables):
        raise CannotEdit(
            f"The repeated row at {row[0].address} must be the last of a sheet with no table, "
            "since moving cells would leave references behind. For a table, use append_rows."
        )
    with explaining(str(row[0].address), context):
        items = list(evaluated(loop[2], context))
    if not items:
        for cell in row:
            editor.put(cell.place, None)
    elif len(items) > 1:
        _check_repeatable(editor, row)
        check_fits(new := Area(first + 1, 1, first + len(items) - 1, LAST_COLUMN))
        extend_formats(editor, sheet, new, whole_rows=True)
        extend_filter(editor, sheet, new)
        extend_print_area(editor, sheet, new)
        repeat_merges(editor, sheet, new)
    contexts = [{**context, loop[1]: item} for item in items]
    for number, variables in enumerate(contexts, first):
        for cell in row:
            if _has_tag(cell):
                variables |= _fill(editor, cell, (sheet, number, cell.column), variables)
            elif number > first:
                editor.fill_down(cell, number)
    return list(contexts)


def _check_repeatable(editor: BookEditor, row: list[Cell]) -> None:
    sheet, number, _ = row[0].place
    for cell in row:
        if area := editor.spans(sheet).arrays.at(number, cell.column):
            raise CannotEdit(
                f"The repeated row holds the array formula of {area}, which cannot be copied. In "
                "the template, give each of those cells a formula of its own."
            )
    if place := next(_formulas_ending_at(editor.book, sheet, number), None):
        raise CannotEdit(
            f"The formula at {address_of(*place)} ends at the repeated row, and would miss the new "
            "ones. In the template, let its range go well below that row."
        )


def _formulas_ending_at(book: Book, sheet: str, row: int) -> Iterator[Place]:
    """Yield the formulas outside a row that read a range whose last row it is."""
    inputs = Inputs(book)
    for block in (each for name in book.sheets for each in blocks_of(book, name)):
        for each in inputs.of(block.formula, block.sheet, block.top) or ():
            distance = row - each.area.bottom
            furthest = block.bottom - block.top if each.bottom_moves else 0
            is_outside = (block.sheet, block.top + distance) != (sheet, row)
            if each.sheet == sheet and 0 <= distance <= furthest and is_outside:
                yield block.sheet, block.top + distance, block.column


def _fill(editor: BookEditor, cell: Cell, place: Place, context: Context) -> Context:
    """Write a cell's filled text to a place, and return the variables that it sets.

    A cell that is one placeholder gets the value itself, so that a number stays one.
    """
    where, text = str(cell.address), cell.text
    if loop := loop_in(text, "tr"):
        text = text[: loop.start()] + text[loop.end() :]
    if expression := only_placeholder(text, where):
        with explaining(where, context):
            value = evaluated(expression, context)
        editor.put(place, str(value) if isinstance(value, list | dict | tuple) else value)
        return {}

    def fill(string: Element) -> None:
        if loop:
            overwrite(Runs(string).spans(*loop.span()), "")
        fill_string(string, context, where)

    filled = rewritten(cell.as_string(), fill)
    if text_of(filled):
        editor.put_string(place, filled)
    else:
        editor.put(place, None)
    return _assignments(text, context, where)


def _assignments(text: str, context: Context, where: str) -> Context:
    """Return the variables that a cell sets outside any block, which later cells may use."""
    variables: dict[str, object] = {}
    depth = 0
    for _, _, tag in tags_in(text, where):
        if tag.opens_block:
            depth += 1
        elif tag.keyword.startswith("end"):
            depth -= 1
        elif depth == 0 and not tag.is_value and (assignment := _ASSIGNMENT.fullmatch(tag.source)):
            with explaining(where, context):
                variables[assignment[1]] = evaluated(assignment[2], {**context, **variables})
    return variables
