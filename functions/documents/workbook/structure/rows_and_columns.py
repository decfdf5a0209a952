"""Inserts and deletes the rows and columns of a sheet, or of a table on it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from functions.documents.editing.arguments import checked_count, is_count, is_whole
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited
from functions.documents.opc.xml import Element
from functions.documents.opening import Edit
from functions.documents.workbook.areas import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    column_letters,
    column_number,
)
from functions.documents.workbook.editing.editor import KEPT_CURRENT, BookEditor
from functions.documents.workbook.reading.selections import select_sheet_or_table
from functions.documents.workbook.structure import operations
from functions.documents.workbook.structure.new_values import rows_of, write_rows
from functions.documents.workbook.tables import Table
from ontology.errors import InvalidValue, brief, no_such

_MOST_IN_BLANK_ROWS, _MOST_IN_COLUMNS = 500_000, 10_000_000
"""How many cells an insertion may format. Those of columns are much quicker to make."""


def insert_rows(edit: Edit, where: str, at: int, rows: object) -> Edited:
    """Insert rows into a sheet or a table, so that the first has the sheet's row number `at`."""
    target = _Target(edit, where, partial(_has_row, at=at, extra=1))
    editor, sheet, table = target.editor, target.sheet, target.table
    values = [] if is_count(rows) else rows_of(rows, table)
    count = checked_count(rows) if is_count(rows) else len(values)
    first = target.row(at, extra=1)
    if not count:
        return target.result([])
    if not values:
        neighbours = editor.book.grid(sheet).row_elements([first - 1, first])
        formats = max((_formats_in(row) for _, row in neighbours), default=0)
        _check_size(count * formats, _MOST_IN_BLANK_ROWS)
    notes = operations.insert_rows(editor, sheet, first, count, table)
    operations.check_fits(Area(first, 1, first, max(map(len, values), default=1)))
    write_rows(editor, (sheet, first, table.area.left if table else 1), values)
    return target.result(notes)


def delete_rows(edit: Edit, where: str, at: int, count: int) -> Edited:
    """Delete rows of a sheet or a table, from the sheet's row number `at` on."""
    target = _Target(edit, where, partial(_has_row, at=at, extra=0))
    first = target.row(at)
    if not count:
        return target.result([])
    target.row(first + count - 1)
    return target.result(
        operations.delete_rows(target.editor, target.sheet, first, count, target.table)
    )


def insert_columns(edit: Edit, where: str, at: str | int, count: int) -> Edited:
    """Insert columns into a sheet or a table, so that the first is the sheet's column `at`."""
    target = _Target(edit, where, partial(_has_column, at=at, extra=1))
    first = target.column(at, extra=1)
    if not count:
        return target.result([])
    _check_size((count - 1) * len(target.editor.book.grid(target.sheet).rows), _MOST_IN_COLUMNS)
    return target.result(
        operations.insert_columns(target.editor, target.sheet, first, count, target.table)
    )


def delete_columns(edit: Edit, where: str, at: str | int, count: int) -> Edited:
    """Delete columns of a sheet or a table, from the sheet's column `at` on."""
    target = _Target(edit, where, partial(_has_column, at=at, extra=0))
    first = target.column(at)
    if not count:
        return target.result([])
    target.column(first + count - 1)
    return target.result(
        operations.delete_columns(target.editor, target.sheet, first, count, target.table)
    )


class _Target:
    """The sheet or the table to edit. `is_meant` says whether a table wins over its namesake."""

    def __init__(self, edit: Edit, where: str, is_meant: Callable[[Table], bool]) -> None:
        self._edit = edit
        self.editor = edit.package.view(BookEditor)
        found = select_sheet_or_table(self.editor.book, where)
        # Power Query gives a table and its sheet the same name.
        namesake = self.editor.book.find_sheet(str(where))
        if namesake and isinstance(found, Table) and not is_meant(found):
            found = namesake
        self.table = None if isinstance(found, str) else found
        self.sheet = found if isinstance(found, str) else found.sheet

    def row(self, at: object, extra: int = 0) -> int:
        """Return a row's number, if it is one of the target's, or `extra` rows past its last."""
        if not is_whole(at):
            raise InvalidValue(f"A row is given by its number, such as 5, not {brief(at)}.")
        number, table = int(at), self.table
        if table and not table.body.top <= number <= table.body.bottom + extra:
            raise InvalidValue(
                f"Row {number} is outside the data of the table {table.name}. Rows have the "
                f"sheet's numbers: give {table.body.top} to {table.body.bottom + extra}."
            )
        if not 1 <= number <= LAST_ROW:
            raise InvalidValue(f"There is no row {number}. A sheet has rows 1 to {LAST_ROW}.")
        return number

    def column(self, at: object, extra: int = 0) -> int:
        """Return a column's number, if it is one of the target's, or `extra` past its last."""
        table, number = self.table, int(at) if is_whole(at) else None
        if isinstance(at, str):
            with suppress(ValueError):
                number = (table and table.column_named(at)) or column_number(at.strip())
        if table and (number is None or not table.area.left <= number <= table.area.right + extra):
            ends = table.area.left, min(table.area.right + extra, LAST_COLUMN)
            raise InvalidValue(
                f"{no_such(f'The table {table.name}', 'column', at, table.columns)} Give one of "
                f"those names, or the sheet's column from {' to '.join(map(column_letters, ends))}."
            )
        if number is None or not 1 <= number <= LAST_COLUMN:
            raise InvalidValue(
                f"There is no column {brief(at)}. Give a letter from A to XFD, or a number from 1 "
                f"to {LAST_COLUMN}. Only a table's columns have names."
            )
        return number

    def result(self, notes: list[str]) -> Edited:
        return self._edit.result([*notes, *self.editor.finish()], current=KEPT_CURRENT)


def _has_row(table: Table, at: object, extra: int) -> bool:
    return is_whole(at) and table.body.top <= at <= table.body.bottom + extra


def _has_column(table: Table, at: object, extra: int) -> bool:
    """Return whether `at` is a column's name or, with `extra`, the place of a new last one."""
    after = table.area.right + 1
    if extra and str(at).upper() in (str(after), column_letters(after)):
        return True
    return isinstance(at, str) and table.column_named(at) is not None


def _formats_in(row: Element) -> int:
    """Return how many things a new row may take from this one: a height, styles and formulas."""
    return ("ht" in row.attrib) + sum("s" in x.attrib or x.find("{*}f") is not None for x in row)


def _check_size(cells: int, limit: int) -> None:
    if cells > limit:
        raise CannotEdit(
            f"That would format up to {cells:,} empty cells, and the limit is {limit:,}. Insert "
            "fewer, or give insert_rows the values of the new rows."
        )
