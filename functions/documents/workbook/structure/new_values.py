"""Checks the rows of values that a caller gives, and writes them to new rows."""

from collections.abc import Iterable, Mapping

from functions.documents.editing.arguments import is_missing
from functions.documents.workbook.areas import Place
from functions.documents.workbook.editing.editor import BookEditor
from functions.documents.workbook.editing.given_rows import (
    is_frame,
    rows_of_frame,
    with_index_as_columns,
)
from functions.documents.workbook.tables import Table
from ontology.errors import InvalidValue, brief, no_such
from ontology.values import native


def rows_of(rows: object, table: Table | None) -> list[list[object]]:
    """Return rows as lists of values. A table's may be given as dicts, by its columns' names."""
    if is_frame(rows):
        frame = with_index_as_columns(rows)
        rows = rows_of_frame(frame)
        if table:
            rows = [dict(zip(frame.columns, each, strict=True)) for each in rows]
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InvalidValue(f"The rows must be a list of lists or of dicts, not {brief(rows)}.")
    return [_in_order(table, each) if table else _as_list(each) for each in rows]


def write_rows(editor: BookEditor, first: Place, rows: list[list[object]]) -> None:
    """Write rows from a cell on. A missing value leaves its cell as it is, with any formula."""
    sheet, top, left = first
    for row, values in enumerate(rows, top):
        for column, value in enumerate(values, left):
            if not is_missing(native(value)):
                editor.put((sheet, row, column), value)


def _as_list(row: object) -> list[object]:
    if isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable):
        raise InvalidValue(f"A row is a list of values, not {brief(row)}.")
    return list(row)


def _in_order(table: Table, row: object) -> list[object]:
    names = table.columns
    if isinstance(row, Mapping):
        if unknown := [name for name in row if name not in names]:
            raise InvalidValue(no_such(f"The table {table.name}", "column", unknown[0], names))
        return [row.get(name) for name in names]
    if len(values := _as_list(row)) > len(names):
        raise InvalidValue(f"The table {table.name} has {len(names)} columns, not {len(values)}.")
    return values
