"""Fits the lists, arrays and data frames that a caller gives to the range that they are for."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from typing import Any

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, Cells
from functions.documents.workbook.reading.selections import Selection
from functions.documents.workbook.tables import Table
from ontology.errors import InvalidValue, counted
from ontology.values import native

Rows = list[list[object]]


def has_many_values(value: object) -> bool:
    """Return whether a value is an ordered collection of values, rather than one for a cell."""
    is_collection = isinstance(value, Iterable) and getattr(value, "ndim", None) != 0
    return is_collection and not isinstance(value, str | bytes | bytearray | Mapping | Set)


def is_frame(value: object) -> bool:
    """Return whether a value is a data frame of pandas or Polars."""
    return hasattr(type(value), "columns")


def rows_of_frame(frame: Any) -> Rows:
    """Return a data frame's rows, without its column names or its index."""
    is_pandas = hasattr(type(frame), "itertuples")
    return [list(x) for x in (frame.itertuples(index=False) if is_pandas else frame.rows())]


def with_index_as_columns(frame: Any) -> Any:
    """Return a frame with its index as columns if that is named, as it is after `groupby`."""
    names = frame.index.names if hasattr(type(frame), "itertuples") else ()
    return frame.reset_index() if any(x and x not in frame.columns for x in names) else frame


def pasted_rows(corner: Selection, given: Any) -> tuple[Area, Rows]:
    """Return the cells that some values fill from one cell on, and those values.

    A data frame comes with its column names. A flat list has no direction, so it is refused.
    """
    if is_frame(given):
        frame = with_index_as_columns(given)
        readings = [[list(frame.columns), *rows_of_frame(frame)]]
    else:
        readings = _readings(corner, given)
    rows = readings[0]
    if rows and rows[0] and (len(readings) == 1 or len(rows) == 1):
        area = _area_for(rows, corner.area)
        if area.bottom <= LAST_ROW and area.right <= LAST_COLUMN:
            return area, rows
    raise InvalidValue(_misfit(Cells(corner.sheet, corner.area), rows, None))


def fitted_rows(target: Selection, given: Any, table: Table | None) -> tuple[Area, Rows]:
    """Return the cells to write and their values. Raise `InvalidValue` if the shapes differ.

    A data frame's column names are written if the range has a row for them. `table` is the one
    whose data the target is in. By its name, it also takes its rows from the header on.
    """
    area = target.table.body if target.table else target.area
    if is_frame(given):
        frames, headers = (given, with_index_as_columns(given)), _headers_above(area, table)
        readings = [rows for each in frames for rows in _readings_of_frame(each, headers)]
    else:
        readings = _readings(target, given)
    for rows in readings:
        if _fits(rows, area):
            return area, rows
    if target.table:
        for rows in readings:  # One row of data too many must not become the header.
            if _fits(rows, target.area) and _starts_with_header(rows, target.table):
                return target.area, rows
    raise InvalidValue(_misfit(Cells(target.sheet, area), readings[0], table))


def _fits(rows: Rows, area: Area) -> bool:
    return len(rows) == len(area.rows) and len(rows[0]) == len(area.columns)


def _area_for(rows: Rows, start: Area) -> Area:
    return start._replace(bottom=start.top + len(rows) - 1, right=start.left + len(rows[0]) - 1)


def _starts_with_header(rows: Rows, table: Table) -> bool:
    return not table.has_header or any(x in table.columns for x in rows[0] if isinstance(x, str))


def _headers_above(area: Area, table: Table | None) -> Sequence[str]:
    if table is None:
        return ()
    return table.columns[area.left - table.area.left : area.right - table.area.left + 1]


def _readings_of_frame(frame: Any, headers: Sequence[str]) -> list[Rows]:
    """Return a frame's rows without and with its column names, in the order of any `headers`."""
    if len(frame.columns) == len(headers) and set(frame.columns) == set(headers):
        frame = frame[list(headers)]
    rows = rows_of_frame(frame)
    return [rows, [list(frame.columns), *rows]]


def _readings(target: Selection, given: Any) -> list[Rows]:
    """Return each way to take some values as rows, the likeliest first."""
    items = list(islice(native(given), LAST_ROW + 1))
    if any(isinstance(each, Mapping) for each in items):
        raise InvalidValue(f"Give the rows for {target} as lists or as a data frame, not as dicts.")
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


def _misfit(cells: Cells, rows: Rows, table: Table | None) -> str:
    area = cells.area
    has = f"{cells} has {_shape(len(area.rows), len(area.columns))}"
    if not rows or not rows[0]:
        return f"{has}, and was given no values. To empty it, give None."
    needed = _area_for(rows, area)
    fits = needed.bottom <= LAST_ROW and needed.right <= LAST_COLUMN
    other = f", or write them to {Cells(cells.sheet, needed)}" if fits else ""
    if table and not table.body.holds(needed.bottom, needed.right):
        other = f". To make {table.name} larger, use append_rows or insert_columns"
    given = _shape(len(rows), len(rows[0]))
    return f"{has}, and was given {given}. Give a value for each cell{other}."


def _shape(height: int, width: int) -> str:
    return f"{counted(height, 'row')} and {counted(width, 'column')}"
