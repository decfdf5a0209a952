"""The columns that a sort goes by, and the order of the rows that follows from them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from functions.documents.errors import CannotEdit
from functions.documents.workbook.areas import Place, address_of, column_letters, column_number
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.calculator import Doubt
from functions.documents.workbook.calculation.stored import stored_values
from functions.documents.workbook.calculation.unstored import calculate_unstored
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.structure.sorting.collation import collation_key
from functions.documents.workbook.structure.sorting.ranges import SortRange
from ontology.errors import InvalidValue, brief, counted, no_such

_NUMBER, _TEXT, _BOOLEAN, _ERROR = range(4)


class Key(NamedTuple):
    column: int
    is_descending: bool


def keys_of(book: Book, target: SortRange, by: object, descending: object) -> list[Key]:
    """Return the keys that the arguments of `sort_rows` stand for, the most important first."""
    names = list(by) if isinstance(by, Iterable) and not isinstance(by, str) else [by]
    if not names:
        raise InvalidValue("Give at least one column to sort by.")
    directions = list(descending) if isinstance(descending, Sequence) else [descending] * len(names)
    if len(directions) != len(names) or any(each not in (True, False) for each in directions):
        raise InvalidValue(
            "descending must be True, False, or a list of those for "
            f"{counted(len(names), 'column')}, not {brief(descending)}."
        )
    keys: dict[int, Key] = {}
    for name, is_descending in zip(names, directions, strict=True):
        column = _column(book, target, name)
        keys.setdefault(column, Key(column, bool(is_descending)))
    return list(keys.values())


def sorted_rows(book: Book, target: SortRange, keys: list[Key]) -> list[int]:
    """Return the rows in their new order. Ties keep their order, and blanks always come last."""
    ranks = _ranks(book, target, keys)
    rows = target.rows
    for column, is_descending in reversed(keys):
        filled = ranks[column]
        ranked = [row for row in rows if row in filled]
        ranked.sort(key=filled.__getitem__, reverse=is_descending)
        rows = ranked + [row for row in rows if row not in filled]
    return rows


def _column(book: Book, target: SortRange, name: object) -> int:
    """Return the column that has this header or else this letter."""
    columns, headers = target.area.columns, _headers(book, target)
    if isinstance(name, str):
        folded = {header.strip().casefold(): column for header, column in reversed(headers.items())}
        named, lettered = folded.get(name.strip().casefold()), None
        with suppress(ValueError):
            lettered = column_number(name)
        # Outside a table, the row above is only a guess at the header.
        for column in (named, lettered) if target.table else (lettered, named):
            if column is not None and column in columns:
                return column
    letters = f"{column_letters(columns[0])} to {column_letters(columns[-1])}"
    if headers:
        unknown = no_such(str(target), "column", name, headers)
    else:
        unknown = f"{target} has no column {brief(name)}."
    raise InvalidValue(f"{unknown} Its columns have the letters {letters}.")


def _headers(book: Book, target: SortRange) -> dict[str, int]:
    """Return the range's columns by their names in its table, or else by the texts above it."""
    if table := target.table:
        found = zip(table.columns, table.area.columns, strict=False)
        return {name: column for name, column in found if column in target.area.columns}
    above = [x for x in book.cells(target.sheet, [target.area.top - 1]) if x.is_text]
    return {
        each.text: each.column for each in reversed(above) if each.column in target.area.columns
    }


def _ranks(book: Book, target: SortRange, keys: list[Key]) -> dict[int, dict[int, Any]]:
    """Return what to compare each cell by, by its column and row. Blank cells are left out."""
    sheet, columns = target.sheet, [each.column for each in keys]
    places = [(sheet, row, column) for row in target.rows for column in columns]
    values: dict[Place, Result | Doubt] = dict(stored_values(book, places))
    around_keys = target.area._replace(left=min(columns), right=max(columns))
    values |= calculate_unstored(book, sheet, around_keys)
    ranks: dict[int, dict[int, Any]] = {column: {} for column in columns}
    for place in places:
        if isinstance(value := values.get(place), Doubt):
            raise CannotEdit(
                f"{target} cannot be sorted by {address_of(*place)}, which has no result, since "
                f"{value.reason(place)}. Sort by another column, or give it a value with set_cells."
            )
        if value is not None:
            ranks[place[2]][place[1]] = _rank(value)
    return ranks


def _rank(value: float | bool | str) -> tuple[int, Any]:
    if isinstance(value, ErrorValue):
        return _ERROR, 0
    if isinstance(value, str):
        return _TEXT, collation_key(value)
    return _BOOLEAN if isinstance(value, bool) else _NUMBER, value
