"""The helpers that add and delete rows and columns, of a sheet or of a table in any format."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from functions.documents.editing.arguments import checked_count
from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.tables import editing as in_text
from functions.documents.workbook.structure import appending
from functions.documents.workbook.structure import rows_and_columns as in_workbook


def append_rows(
    file: File, target: str, rows: Iterable[Sequence[Any] | Mapping[str, Any]], track: bool = False
) -> Edited:
    """Add rows to the end of a table or a sheet, above any totals, styled like the others.

    A table's rows may be dicts. In a document or a deck, `target` is the table's address.
    """
    edit = Edit(file, track)
    append = appending.append_rows if _is_workbook(edit) else in_text.append_rows
    return append(edit, target, rows)


def insert_rows(
    file: File, where: str, at: int, rows: int | Iterable[Any] = 1, track: bool = False
) -> Edited:
    """Insert rows into a sheet or a table, so that the first has the row number `at`.

    `rows` is a count, or lists of values (for a table also dicts). The new rows take their
    neighbour's formats. In a workbook, `at` counts on the sheet, and every reference follows.
    """
    edit = Edit(file, track)
    insert = in_workbook.insert_rows if _is_workbook(edit) else in_text.insert_rows
    return insert(edit, where, at, rows)


def delete_rows(file: File, where: str, at: int, count: int = 1, track: bool = False) -> Edited:
    """Delete rows of a sheet or a table, from the row number `at` on.

    In a workbook, `at` counts on the sheet, and a note says where a reference became `#REF!`.
    """
    edit = Edit(file, track)
    delete = in_workbook.delete_rows if _is_workbook(edit) else in_text.delete_rows
    return delete(edit, where, at, checked_count(count))


def insert_columns(
    file: File, where: str, at: str | int, count: int = 1, track: bool = False
) -> Edited:
    """Insert columns into a sheet or a table, so that the first is column `at`.

    `at` is a letter, a number or the name of a table's column. The new columns take their
    neighbour's formats. In a workbook, `at` counts on the sheet, and every reference follows.
    """
    edit = Edit(file, track)
    insert = in_workbook.insert_columns if _is_workbook(edit) else in_text.insert_columns
    return insert(edit, where, at, checked_count(count))


def delete_columns(
    file: File, where: str, at: str | int, count: int = 1, track: bool = False
) -> Edited:
    """Delete columns of a sheet or a table, from column `at` on.

    `at` is a letter, a number or the name of a table's column. In a workbook, it counts on the
    sheet, and a note says where a reference became `#REF!`.
    """
    edit = Edit(file, track)
    delete = in_workbook.delete_columns if _is_workbook(edit) else in_text.delete_columns
    return delete(edit, where, at, checked_count(count))


def _is_workbook(edit: Edit) -> bool:
    return edit.package.kind == "workbook"
