"""Turns the rows and columns that openpyxl moved into real insertions and deletions."""

from collections.abc import Callable, Iterator

from functions.documents.editing.notes import Routine
from functions.documents.opc.xml import remove
from functions.documents.workbook.areas import cell_name, column_letters
from functions.documents.workbook.axes import Axis, Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.formulas.arrays import arrays_on
from functions.documents.workbook.merging.cells import differing_sheets
from functions.documents.workbook.merging.formats import Formats
from functions.documents.workbook.merging.from_openpyxl import shifts, stale_references
from functions.documents.workbook.merging.from_openpyxl.copies import check_copies
from functions.documents.workbook.merging.from_openpyxl.displaced import DisplacedCells
from functions.documents.workbook.merging.from_openpyxl.left_behind import following
from functions.documents.workbook.rewriting.mapping import Growth, ReferenceMap
from functions.documents.workbook.rewriting.splitting import is_moved_whole
from functions.documents.workbook.structure import operations
from ontology.errors import counted, listing


def restructure_cells(target: BookEditor, base: BookEditor, edited: BookEditor) -> list[str]:
    """Insert and delete the rows and columns that openpyxl moved cells for, and return notes."""
    if not (found := _shifts(base.book, edited.book)):
        return []
    notes = []
    for sheet, (layout, is_styled) in found.items():
        notes.append(_note_on_shift(sheet, layout))
        growths = list(_table_growths(target.book, sheet, layout))
        notes += operations.rearrange(target, sheet, layout, not is_styled, growths)
    target.save()
    # The cells of all the sheets have moved already in `edited`, so they must be followed at once.
    layouts = {sheet: layout for sheet, (layout, _) in found.items()}
    with following(base, edited, ReferenceMap(layouts=layouts)):
        for sheet, layout in layouts.items():
            _shift_as_openpyxl(base, sheet, layout)
    return notes


def _shifts(base: Book, edited: Book) -> dict[str, tuple[Layout, bool]]:
    """Return each sheet's insertions and deletions, and whether the new cells were given styles.

    Refuse other moves that leave references behind.
    """
    found, displaced = {}, {}
    for old, new, _ in differing_sheets(base, edited, Formats(base).key, Formats(edited).key):
        if not old.cells:
            continue
        likeliest, layout = shifts.likeliest_layout(old, new), Layout()
        if shifts.is_shift(likeliest) and shifts.is_evident(old, new, likeliest):
            layout = likeliest
            found[old.name] = layout, shifts.are_new_cells_styled(new, layout)
        is_sorted = bool(likeliest.rows.reordered or likeliest.columns.reordered)
        displaced[old.name] = DisplacedCells(old, new, layout, is_sorted=is_sorted)
    stale_references.check_references(base, edited, displaced)
    check_copies(base, edited)
    return found


def _table_growths(book: Book, sheet: str, layout: Layout) -> Iterator[Growth]:
    """Yield the rows that were inserted under a table's header, or above its totals."""
    for table in book.tables_on(sheet):
        if (area := layout.new_area(table.area)) and (body := layout.new_area(table.body)):
            for rows in layout.rows.inserted:
                if rows.start in area.rows and rows.start not in body.rows:
                    yield Growth(sheet, table.body, rows)


def _shift_as_openpyxl(base: BookEditor, sheet: str, layout: Layout) -> None:
    """Insert and delete in the base, whose new cells stay empty and whose arrays keep results."""
    grid = base.book.grid(sheet)
    for area, _ in list(arrays_on(base.book, sheet)):
        if not is_moved_whole(layout, area):  # It spills, or the target would have refused.
            for formula in grid.edit(area.top, area.left).iterchildren("{*}f"):
                formula.set("ref", cell_name(area.top, area.left))
    grid.save()
    operations.rearrange(base, sheet, layout, formatted=False)
    base.save()
    grid = base.book.grid(sheet)
    for table in base.book.tables_on(sheet):
        for column in (number for block in layout.columns.inserted for number in block):
            if column in table.area.columns:
                remove(grid.edit(table.area.top, column))
    grid.save()


def _note_on_shift(sheet: str, layout: Layout) -> str:
    phrases = [
        *_described(layout.rows, "row", str),
        *_described(layout.columns, "column", column_letters),
    ]
    return Routine(
        f"On {sheet}, {listing(phrases)}, and the references followed. Formulas that you wrote are "
        "taken to mean the cells in their new places."
    )


def _described(axis: Axis, noun: str, name: Callable[[int], str]) -> Iterator[str]:
    for verb, blocks in (("deleted", axis.deleted), ("inserted", axis.inserted)):
        for block in blocks:
            were = "was" if len(block) == 1 else "were"
            yield f"{counted(len(block), noun)} {were} {verb} at {name(block.start)}"
