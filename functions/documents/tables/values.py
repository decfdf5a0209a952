"""Turns the values that a caller gives for a new row into the texts of its cells."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, time
from decimal import Decimal

from functions.documents.editing.arguments import is_missing, plain_text
from functions.documents.errors import CannotEdit
from functions.documents.paragraphs.markup import NOT_IN_XML
from functions.documents.tables.finding import cell_headed, no_column
from functions.documents.tables.table import Row, Table
from functions.documents.workbook.editing.given_rows import (
    has_many_values,
    is_frame,
    rows_of_frame,
    with_index_as_columns,
)
from ontology.errors import InvalidValue, brief, counted
from ontology.values import native

Values = list[str] | dict[int, str]
"""The texts of one row: from left to right, or by the number of their column."""


def values_of(table: Table, rows: object) -> list[Values]:
    """Return the texts of rows that are lists, dicts by the headings in row 1, or a data frame."""
    if is_frame(rows):
        frame = with_index_as_columns(rows)
        rows = [dict(zip(frame.columns, each, strict=True)) for each in rows_of_frame(frame)]
    if not isinstance(rows, Iterable) or not has_many_values(rows):
        raise InvalidValue(f"The rows must be a list of lists or of dicts, not {brief(rows)}.")
    return [_values_in(table, each) for each in rows]


def texts_for(table: Table, model: Row, values: Values, is_in_merge: bool) -> list[str]:
    """Return a text for each cell of a row like `model`.

    A list has a value for each cell, for each that is not merged into the one above, or for each
    column. A shorter one leaves the last cells empty.
    """
    merged = {each.columns.start for each in model.cells if is_in_merge and each.is_continued}
    starts = [each.columns.start for each in model.cells]
    if isinstance(values, list):
        free = [each for each in starts if each not in merged]
        by_column = range(1, table.column_count + 1)
        columns = next((x for x in (free, starts, by_column) if len(x) == len(values)), starts)
        if len(values) > len(columns):
            raise InvalidValue(
                f"A row there in {table.address} has {counted(len(starts), 'cell')}, not "
                f"{len(values)}. Add columns first with insert_columns."
            )
        values = dict(zip(columns, values, strict=False))
    for column, text in values.items():
        if text and (column not in starts or column in merged):
            _check_is_repeated(table, model, column, text)
    return [values.get(each, "") for each in starts]


def _check_is_repeated(table: Table, model: Row, column: int, text: str) -> None:
    """Refuse a value for a place that a merged cell covers, unless that cell says the same."""
    rows_above = table.rows[: table.rows.index(model)]
    above = (row.cell_at(column) for row in reversed(rows_above))
    top = next((each for each in above if each and not each.is_continued), None)
    own = model.cell_at(column)
    if not (own and own.is_continued and top and top.text == text):
        raise CannotEdit(
            f"{brief(text)} has no cell to go in: column {column} of {table.address} is merged "
            "into another cell there. Give None for it, or insert the row elsewhere."
        )


def _values_in(table: Table, row: object) -> Values:
    if isinstance(row, Mapping):
        return {_column_headed(table, name): _text_of(value) for name, value in row.items()}
    if not isinstance(row, Iterable) or not has_many_values(row):
        raise InvalidValue(
            f"A row is a list of values, not {brief(row)}. Give [[...]] for one row."
        )
    return [_text_of(each) for each in row]


def _column_headed(table: Table, name: object) -> int:
    if (cell := cell_headed(table, name)) is None:
        raise InvalidValue(no_column(table, name))
    return cell.columns.start


def _text_of(given: object) -> str:
    if is_missing(value := native(given)):
        return ""
    if not isinstance(value, str | int | float | Decimal | date | time):
        raise InvalidValue(f"A cell takes a text, a number or a date, not {brief(value)}.")
    text = plain_text(value)
    if NOT_IN_XML.search(text):
        raise InvalidValue(f"A cell's text may have no control codes, and {brief(text)} has.")
    return re.sub(r"\r\n?", "\n", text)
