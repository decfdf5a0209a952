"""Inserts and deletes rows and columns, of a sheet or of one table, with a `BookEditor`.

Rows and columns have the sheet's numbers. Each operation returns its notes, and leaves `finish` to
the caller.
"""

from collections.abc import Mapping, Sequence

from functions.documents.errors import CannotEdit
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area
from functions.documents.workbook.axes import ALL_COLUMNS, ALL_ROWS, Axis, Layout
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.rewriting.mapping import Growth
from functions.documents.workbook.structure.moving import apply_layout
from functions.documents.workbook.structure.neighbours import (
    copy_sparklines,
    fill_table_formulas,
    format_columns,
    format_rows,
    model_row,
)
from functions.documents.workbook.structure.obstacles import has_obstacles
from functions.documents.workbook.tables import Table


def insert_rows(
    editor: BookEditor, sheet: str, at: int, count: int, table: Table | None = None
) -> list[str]:
    """Insert rows so that the first is row `at`. With a `table`, only its columns move.

    At a table's end, whole rows move if something wider than the table lies below it.
    """
    rows = range(at, at + count)
    check_fits(Area(at, 1, rows[-1], 1))
    layout = Layout(Axis(inserted=[rows]), across=table.area.columns if table else ALL_COLUMNS)
    notes = []
    if table and at > table.body.bottom and has_obstacles(editor.book, sheet, layout):
        layout = Layout(layout.rows)
        notes.append(
            f"The cells below the table {table.name} could not move on their own, so whole rows "
            f"of {sheet} were inserted at row {at}."
        )
    growing = [table] if table else []
    if not layout.is_partial:
        others = (each for each in editor.book.tables_on(sheet) if each != table)
        growing += [each for each in others if each.area.top < at <= each.area.bottom]
    growths = [Growth(sheet, each.body, rows) for each in growing if _is_at_an_end(each, at)]
    areas = {table.name: table.area._replace(bottom=table.area.bottom + count)} if table else {}
    return notes + rearrange(editor, sheet, layout, growths=growths, table_areas=areas)


def delete_rows(
    editor: BookEditor, sheet: str, at: int, count: int, table: Table | None = None
) -> list[str]:
    """Delete rows from row `at` on. A table that loses all of its rows keeps a blank one."""
    rows = range(at, at + count)
    if table and rows == table.body.rows:
        return _empty_table(editor, table)
    across = table.area.columns if table else ALL_COLUMNS
    return rearrange(editor, sheet, Layout(Axis(deleted=[rows]), across=across))


def insert_columns(
    editor: BookEditor, sheet: str, at: int, count: int, table: Table | None = None
) -> list[str]:
    """Insert columns so that the first is column `at`. With a `table`, only its rows move."""
    columns = range(at, at + count)
    check_fits(Area(1, at, 1, columns[-1]))
    layout = Layout(columns=Axis(inserted=[columns]), down=table.area.rows if table else ALL_ROWS)
    areas = {table.name: table.area._replace(right=table.area.right + count)} if table else {}
    return rearrange(editor, sheet, layout, table_areas=areas)


def delete_columns(
    editor: BookEditor, sheet: str, at: int, count: int, table: Table | None = None
) -> list[str]:
    """Delete columns from column `at` on. With a `table`, only its rows move."""
    down = table.area.rows if table else ALL_ROWS
    return rearrange(editor, sheet, Layout(columns=Axis([range(at, at + count)]), down=down))


def rearrange(
    editor: BookEditor,
    sheet: str,
    layout: Layout,
    formatted: bool = True,
    growths: Sequence[Growth] = (),
    table_areas: Mapping[str, Area] | None = None,
) -> list[str]:
    """Make any number of insertions and deletions in one pass.

    Without `formatted`, new cells stay bare. `table_areas` has the new range of each table that
    grows at its edge, by its name.
    """
    notes = apply_layout(editor, sheet, layout, growths, table_areas or {})
    for new in layout.inserted_columns:
        _complete_columns(editor, sheet, new, formatted)
    if formatted:
        for new in layout.inserted_rows:
            complete_rows(editor, sheet, new, model_row(editor.book, sheet, new))
    return notes


def complete_rows(editor: BookEditor, sheet: str, new: Area, model: int | None) -> None:
    """Give new rows the formats of a row next to them, and the formulas of their tables."""
    grid = editor.book.grid(sheet)
    if model:
        format_rows(editor, sheet, new, model, whole=new.columns == ALL_COLUMNS)
    for table in editor.book.tables_on(sheet):
        if inside := table.body.within(new):
            fill_table_formulas(editor, table, inside.rows)
            if model:
                copy_sparklines(grid, inside, model)
    grid.save()


def check_fits(new: Area) -> None:
    """Refuse new cells that go past the edge of a sheet."""
    if new.bottom > LAST_ROW or new.right > LAST_COLUMN:
        raise CannotEdit(
            f"A sheet holds {LAST_ROW:,} rows and {LAST_COLUMN:,} columns. Put the rest on another."
        )


def _is_at_an_end(table: Table, row: int) -> bool:
    return row in (table.body.top, table.body.bottom + 1)


def _empty_table(editor: BookEditor, table: Table) -> list[str]:
    """Replace a table's rows by a blank one, to which the ranges that covered them all shrink."""
    sheet, rows, across = table.sheet, table.body.rows, table.area.columns
    blank = range(rows.stop, rows.stop + 1)
    longer = {table.name: table.area._replace(bottom=table.area.bottom + 1)}
    insertion = Layout(Axis(inserted=[blank]), across=across)
    notes = apply_layout(editor, sheet, insertion, [Growth(sheet, table.body, blank)], longer)
    format_rows(editor, sheet, insertion.inserted_rows[0], rows[-1], whole=False)
    notes += apply_layout(editor, sheet, Layout(Axis(deleted=[rows]), across=across), (), {})
    editor.book.package.changed(table.part).set("insertRow", "1")
    return notes


def _complete_columns(editor: BookEditor, sheet: str, new: Area, formatted: bool) -> None:
    """Give new columns their neighbour's formats, and their headers if they are in a table."""
    editor.save()
    grid = editor.book.grid(sheet)
    tables = [x for x in editor.book.tables_on(sheet) if x.area.overlaps(new)]
    model = new.right + 1 if any(x.area.left == new.left for x in tables) else new.left - 1
    if formatted and model:
        format_columns(grid, new, model, whole=new.rows == ALL_ROWS)
        grid.save()
    for table in (each for each in tables if each.has_header):
        for column in new.columns:
            editor.put((sheet, table.area.top, column), table.columns[column - table.area.left])
