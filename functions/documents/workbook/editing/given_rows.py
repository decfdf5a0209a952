"""Fits the lists, arrays and data frames that a caller gives to the range that they are for."""

from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, Cells
from functions.documents.workbook.reading.selections import Selection
from ontology.errors import InvalidValue, counted
from ontology.values import native

Rows = list[list[object]]


def has_many_values(value: object) -> bool:
    """Return whether a value is an ordered collection of values, rather than one for a cell."""
    is_collection = isinstance(value, Iterable) and getattr(value, "ndim", None) != 0
    return is_collection and not isinstance(value, str | bytes | bytearray | Mapping | Set)


def fitted_rows(target: Selection, given: Any) -> tuple[Area, Rows]:
    """Return the cells to write and their values. Raise `InvalidValue` if the shapes differ.

    A table takes its rows of data, or all its rows. A data frame's column names are written if
    the range has a row for them.
    """
    areas = [target.table.body, target.area] if target.table else [target.area]
    readings = _readings(target, given)
    for area in areas:
        for rows in readings:
            if (len(rows), len(rows[0]) if rows else 0) == (len(area.rows), len(area.columns)):
                return area, rows
    raise InvalidValue(_misfit(Cells(target.sheet, areas[0]), readings[0]))


def _readings(target: Selection, given: Any) -> list[Rows]:
    """Return each way to take some values as rows, the likeliest first."""
    if hasattr(given, "columns"):  # A data frame of pandas or Polars.
        is_pandas = hasattr(given, "itertuples")
        rows = [list(x) for x in (given.itertuples(index=False) if is_pandas else given.rows())]
        return [rows, [list(given.columns), *rows]]
    items = list(islice(native(given), LAST_ROW + 1))
    if not any(map(has_many_values, items)):
        row, column = [items], [[each] for each in items]
        return [row, column] if len(target.area.columns) > 1 else [column, row]
    rows = [list(islice(native(x), LAST_COLUMN + 1)) if has_many_values(x) else [x] for x in items]
    for number, each in enumerate(rows, 1):
        if len(each) != len(rows[0]):
            raise InvalidValue(
                f"The rows for {target} differ in length: the first has "
                f"{counted(len(rows[0]), 'value')}, and row {number} has {len(each):,}. Make them "
                "equally long, with None for an empty cell."
            )
    return [rows]


def _misfit(cells: Cells, rows: Rows) -> str:
    top, left, _, _ = area = cells.area
    has = f"{cells} has {_shape(len(area.rows), len(area.columns))}"
    if not rows or not rows[0]:
        return f"{has}, and was given no values. To empty it, give None."
    needed = Area(top, left, top + len(rows) - 1, left + len(rows[0]) - 1)
    fits = needed.bottom <= LAST_ROW and needed.right <= LAST_COLUMN
    other = f", or write them to {Cells(cells.sheet, needed)}" if fits else ""
    given = _shape(len(rows), len(rows[0]))
    return f"{has}, and was given {given}. Give a value for each cell{other}."


def _shape(height: int, width: int) -> str:
    return f"{counted(height, 'row')} and {counted(width, 'column')}"
