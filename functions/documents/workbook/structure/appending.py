"""`append_rows`."""

from functions.documents.files import Edited
from functions.documents.opc.xml import is_true
from functions.documents.opening import Edit
from functions.documents.workbook.areas import Area
from functions.documents.workbook.axes import Axis, Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor
from functions.documents.workbook.reading.selections import select_sheet_or_table
from functions.documents.workbook.rewriting.mapping import Growth
from functions.documents.workbook.structure import operations
from functions.documents.workbook.structure.dependents import last_rows_of_ranges
from functions.documents.workbook.structure.moving import apply_layout
from functions.documents.workbook.structure.neighbours import fill_table_formulas, format_rows
from functions.documents.workbook.structure.new_values import rows_of, write_rows
from functions.documents.workbook.structure.table_parts import lengthen
from functions.documents.workbook.structure.total_rows import closing_total, has_figures
from functions.documents.workbook.tables import Table


def append_rows(edit: Edit, target: str, rows: object) -> Edited:
    """Add rows to the end of a table or a sheet, above any totals, styled like its last row."""
    editor = edit.package.view(BookEditor)
    found = select_sheet_or_table(editor.book, target)
    if isinstance(found, str):
        found = _table_at_the_end(editor.book, found) or found
    if isinstance(found, str):
        notes = _append_to_sheet(editor, found, rows_of(rows, None))
    else:
        notes = _append_to_table(editor, found, rows_of(rows, found))
    return edit.result([*notes, *editor.finish()], current=(*KEPT_CURRENT, last_rows_of_ranges))


def _table_at_the_end(book: Book, sheet: str) -> Table | None:
    """Return the table that ends a sheet. Rows just below it would only look like a part of it."""
    last = book.last_row(sheet)
    ending = [each for each in book.tables_on(sheet) if each.area.bottom == last]
    return ending[0] if len(ending) == 1 else None


def _append_to_sheet(editor: BookEditor, sheet: str, rows: list[list[object]]) -> list[str]:
    if not rows:
        return []
    book = editor.book
    last = book.last_row(sheet)
    operations.check_fits(new := Area(last + 1, 1, last + len(rows), max(map(len, rows))))
    total = closing_total(book, sheet, last) if has_figures(rows[0]) else None
    if total and not total.is_read_by(rows):
        added = range(total.next_row, total.next_row + len(rows))
        growths = [Growth(sheet, total.summed, added)]
        notes = operations.rearrange(editor, sheet, Layout(Axis(inserted=[added])), growths=growths)
        write_rows(editor, (sheet, added.start, 1), rows)
        return [*notes, *total.notes_on_rows_above(rows)]
    if last > 1:  # The first row is taken for a header.
        format_rows(editor, sheet, _as_wide_as_the_list(book, sheet, new), last, whole=False)
    _extend_filter(book, sheet, new)
    write_rows(editor, (sheet, new.top, 1), rows)
    book.grid(sheet).save()
    return [total.note_on_rows_below()] if total else []


def _as_wide_as_the_list(book: Book, sheet: str, new: Area) -> Area:
    """Return new rows with the columns to their right in which the row above them goes on."""
    filled = {each.column for each in book.cells(sheet, [new.top - 1])}
    while new.right + 1 in filled:
        new = new._replace(right=new.right + 1)
    return new


def _extend_filter(book: Book, sheet: str, new: Area) -> None:
    """Make a sheet's filter take in the rows of `new`, if it ends just above them."""
    grid = book.grid(sheet)
    for filter in grid.frame.iterchildren("{*}autoFilter"):
        if filter.get("ref") and (area := grid.area(filter.get("ref"))).bottom == new.top - 1:
            grid.edit_frame()
            filter.set("ref", str(area._replace(bottom=new.bottom)))


def _append_to_table(editor: BookEditor, table: Table, rows: list[list[object]]) -> list[str]:
    if not rows:
        return []
    # A table with no data keeps one blank row, which the first new row takes.
    is_marked = is_true(editor.book.package.changed(table.part).attrib.pop("insertRow", ""))
    is_blank = is_marked and _is_empty(editor.book, table.sheet, table.body)
    top = table.body.bottom + (0 if is_blank else 1)
    if is_blank:
        fill_table_formulas(editor, table, range(top, top + 1))
        editor.save()
    added = range(table.body.bottom + 1, top + len(rows))
    notes = _grow(editor, table, added) if added else []
    write_rows(editor, (table.sheet, top, table.area.left), rows)
    return notes


def _grow(editor: BookEditor, table: Table, rows: range) -> list[str]:
    """Give a table more rows. It takes in the empty cells below it, or else moves those down."""
    book, sheet = editor.book, table.sheet
    operations.check_fits(new := table.area._replace(top=rows.start, bottom=rows[-1]))
    others = (each.area for each in book.tables_on(sheet))
    is_taken = any(map(new.overlaps, others)) or editor.spans(sheet).merged.overlapping(new)
    if is_taken or not _is_empty(book, sheet, new):
        return operations.insert_rows(editor, sheet, rows.start, len(rows), table)
    notes = []
    if table.body.bottom in book.package.view(last_rows_of_ranges):
        areas = {table.name: table.area._replace(bottom=new.bottom)}
        notes = apply_layout(editor, sheet, Layout(), [Growth(sheet, table.body, rows)], areas)
    else:  # The usual case, which need not visit the rest of the workbook.
        lengthen(book, table, len(rows))
        editor.table_grew(table.name)
    operations.complete_rows(editor, sheet, new, table.body.bottom if table.body.rows else None)
    return notes


def _is_empty(book: Book, sheet: str, area: Area) -> bool:
    return not any(each.column in area.columns for each in book.cells(sheet, area.rows))
