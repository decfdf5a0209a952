"""Moves sorted cells to their new rows, with their formulas, notes, comments and links."""

from collections.abc import Callable, Mapping
from copy import deepcopy

from functions.documents.opc.xml import Element, is_true, remove
from functions.documents.workbook.areas import cell_name
from functions.documents.workbook.axes import Axis, Layout
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.references import Reference, rewrite_references, sheet_of
from functions.documents.workbook.formulas.shifting import filled_down, shifted_reference
from functions.documents.workbook.grid import FormulaElement, Grid
from functions.documents.workbook.rewriting.cell_moves import move_cells
from functions.documents.workbook.rewriting.formula_elements import (
    NewFormula,
    replace_formulas,
    unshared,
)
from functions.documents.workbook.rewriting.mapping import ReferenceMap
from functions.documents.workbook.rewriting.rewriter import rewrite_parts
from functions.documents.workbook.rewriting.stored_references import Context
from functions.documents.workbook.structure.sorting.ranges import SortRange


def move_rows(
    editor: BookEditor, target: SortRange, moves: Mapping[int, int], blocks: list[Block]
) -> None:
    """Move the cells of each row in `moves` to its new row. `blocks` are the sheet's formulas."""
    book, sheet, columns = editor.book, target.sheet, target.area.columns
    grid = book.grid(sheet)
    layout = Layout(Axis(reordered=moves), across=columns)
    mapping = ReferenceMap(layouts={sheet: layout})
    _pin_row_styles(grid, moves, columns)
    _rewrite_formulas(grid, blocks, layout)
    move_cells(grid, layout)
    for link in grid.frame.findall("{*}hyperlinks/{*}hyperlink[@ref]"):
        _move_link(grid, link, layout)
    grid.save()
    rewrite_parts(book.package, grid.part, Context(mapping, sheet))
    editor.cells_moved(mapping.new_place, within=[sheet])


def _is_on_sheet(reference: Reference, sheet: str) -> bool:
    """Return whether a reference, in a formula on this sheet, is to that sheet alone."""
    return (sheet_of(reference, sheet) or "").casefold() == sheet.casefold()


def _rewrite_formulas(grid: Grid, blocks: list[Block], layout: Layout) -> None:
    """Give each formula the text for its new row. Those that share a moved one get their own."""
    moves = layout.rows.reordered
    formulas = list(grid.formulas())
    moving = {(x.row, x.column) for x in formulas if x.row in moves and x.column in layout.across}
    if not moving:
        return
    ids = {x.attributes.get("si") for x in formulas if (x.row, x.column) in moving} - {None}
    texts: dict[tuple[int, int], Callable[[int, int], str]] = {}
    for block in blocks:
        cells = ((row, block.column) for row in range(block.top, block.bottom + 1))
        texts |= dict.fromkeys(cells, _text_after_move(block))

    def rewritten(old: FormulaElement) -> NewFormula | None:
        cell, attributes = (old.row, old.column), old.attributes
        if cell not in moving and attributes.get("si") not in ids:
            return None
        row = moves[old.row] if cell in moving else old.row
        if attributes.get("t") == "shared":
            attributes = unshared(attributes)
        elif "ref" in attributes:
            attributes = {**attributes, "ref": cell_name(row, old.column)}
        return attributes, texts[cell](old.row, row)

    replace_formulas(grid, formulas, rewritten)


def _text_after_move(block: Block) -> Callable[[int, int], str]:
    """Return what gives one of a block's formulas after a move from one row to another.

    It changes as if it was copied, but still reads the same cells of other sheets.
    """
    filled = None if "!" in block.formula else filled_down(block.formula)

    def moved(old: int, new: int) -> str:
        if filled and block.top <= new <= block.bottom:  # No reference can leave the sheet.
            return filled(new - block.top)

        def shifted(reference: Reference) -> Reference | None:
            row = new if _is_on_sheet(reference, block.sheet) else old
            return shifted_reference(reference, row - block.top, 0)

        return rewrite_references(block.formula, shifted)

    return moved


def _pin_row_styles(grid: Grid, moves: Mapping[int, int], columns: range) -> None:
    """Spell out the empty cells that would otherwise take on the style of their new row."""
    rows = grid.row_elements(row for row in moves if b"customFormat" in grid.rows.get(row, b""))
    styles = {number: row.get("s") for number, row in rows if is_true(row.get("customFormat"))}
    for old, new in moves.items():
        if styles.get(old) != styles.get(new):
            for column in columns:
                grid.edit(old, column)
            grid.commit()


def _move_link(grid: Grid, link: Element, layout: Layout) -> None:
    """Move a link with its cells. One over rows that are parted becomes one for each row."""
    area, moves = grid.area(link.get("ref")), layout.rows.reordered
    if area.left not in layout.across or all(moves.get(x, x) in area.rows for x in area.rows):
        return
    grid.edit_frame()
    for row in (moves.get(each, each) for each in area.rows):
        link.addprevious(copy := deepcopy(link))
        copy.set("ref", str(area._replace(top=row, bottom=row)))
    remove(link)
