"""Reads a sheet's rows, or its columns, as the values that tell one from another."""

from collections.abc import Hashable, Iterable
from typing import TypeAlias

from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.aligning.layouts import cell_key
from functions.documents.workbook.axes import ALL_COLUMNS

Line: TypeAlias = dict[int, Hashable]
"""The key of each filled cell in a row by its column, or in a column by its row."""

_ROWS_SAMPLED = 50


def row_of(sheet: SheetContent, number: int, across: range = ALL_COLUMNS) -> Line:
    """Return the values and formulas in some columns of a row."""
    if number not in sheet.cells:
        sheet.read([number] if number in sheet.xml_rows else [])
    keys = ((n, cell_key(x)) for n, x in sheet.cells.get(number, {}).items() if n in across)
    return {column: key for column, key in keys if key is not None}


def values_of(sheet: SheetContent, number: int, across: range = ALL_COLUMNS) -> Line:
    """Like `row_of`, without the formulas, which are the same in all the rows of a list."""
    keys = row_of(sheet, number, across).items()
    return {column: key for column, key in keys if sheet.at(number, column).formula is None}


def column_of(sheet: SheetContent, number: int) -> Line:
    """Return the values and formulas of a column, in the rows that have been read."""
    keys = ((n, cell_key(row[number])) for n, row in sheet.cells.items() if number in row)
    return {row: key for row, key in sorted(keys) if key is not None}


def count_same(one: Iterable[object], other: Iterable[object]) -> int:
    """Return how many items two sequences have in common at their start."""
    count = 0
    for first, second in zip(one, other, strict=False):
        if first != second:
            break
        count += 1
    return count


def are_one_record(base: SheetContent, above: int, one: list[Line], other: list[Line]) -> bool:
    """Return whether both sides may have added the same record to a list that has row `above`.

    That is so if they added equal rows, or rows that start with the same value in a column in
    which the list repeats none, such as an id.
    """
    if {frozenset(x.items()) for x in one if x} & {frozenset(x.items()) for x in other}:
        return True
    shared = {_label(x) for x in one if x} & {_label(x) for x in other if x}
    rows = [values_of(base, n) for n in range(max(above - _ROWS_SAMPLED, 0) + 1, above + 1)]
    for column, _ in shared:
        labels = [row[column] for row in rows if column in row]
        if len(set(labels)) == len(labels):
            return True
    return False


def _label(line: Line) -> tuple[int, Hashable]:
    return min(line), line[min(line)]
