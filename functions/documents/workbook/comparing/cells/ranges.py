"""Joins cells into ranges, and addresses whole rows and columns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from functions.documents.addresses import Address
from functions.documents.workbook.areas import Area, column_letters, quoted


@dataclass(frozen=True, slots=True)
class WholeLines:
    """The step to some whole rows or columns in an address, such as "Data!5:6" or "Data!C:C"."""

    sheet: str
    first: str
    last: str
    noun = "cells"

    def __str__(self) -> str:
        return f"{quoted(self.sheet)}!{self.first}:{self.last}"


class Dimension(NamedTuple):
    """The words for rows, or those for columns."""

    noun: str
    name: Callable[[int], str]

    def named(self, numbers: range) -> str:
        """Return a phrase such as "row 5" or "columns C to E"."""
        if len(numbers) == 1:
            return f"{self.noun} {self.name(numbers[0])}"
        return f"{self.noun}s {self.name(numbers[0])} to {self.name(numbers[-1])}"

    def address(self, sheet: str, numbers: range) -> Address:
        return Address.of(WholeLines(sheet, self.name(numbers[0]), self.name(numbers[-1])))


ROWS, COLUMNS = Dimension("row", str), Dimension("column", column_letters)


def runs_in(numbers: Iterable[int]) -> Iterator[range]:
    """Yield the ranges of consecutive numbers in a rising sequence."""
    start = stop = None
    for number in numbers:
        if number != stop:
            if start is not None and stop is not None:
                yield range(start, stop)
            start = number
        stop = number + 1
    if start is not None and stop is not None:
        yield range(start, stop)


def areas_of(places: Iterable[tuple[int, int]]) -> list[Area]:
    """Return rectangles that hold exactly these rows and columns, which come in reading order."""
    rows_by_column: dict[int, list[int]] = {}
    for row, column in places:
        rows_by_column.setdefault(column, []).append(row)
    columns_by_rows: dict[range, list[int]] = {}
    for column, numbers in sorted(rows_by_column.items()):
        for rows in runs_in(numbers):
            columns_by_rows.setdefault(rows, []).append(column)
    return sorted(
        Area(rows[0], columns[0], rows[-1], columns[-1])
        for rows, numbers in columns_by_rows.items()
        for columns in runs_in(numbers)
    )


def bounds_of(areas: Iterable[Area]) -> Area:
    """Return the smallest area that holds all of these, of which there must be one at least."""
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def places_in(area: Area) -> Iterator[tuple[int, int]]:
    """Yield the row and column of each of an area's cells, in reading order."""
    return ((row, column) for row in area.rows for column in area.columns)


def size_of(area: Area) -> int:
    return len(area.rows) * len(area.columns)
