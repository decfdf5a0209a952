"""Cells and ranges by their A1 names."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

from functions.documents.addresses import Address
from functions.documents.workbook.strings import length_of

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384

Place: TypeAlias = tuple[str, int, int]
"""A cell's sheet, row and column."""

_LONGEST_SHEET_NAME = 31
_CORNER = re.compile(r"(?:\$?([A-Za-z]{1,3}))?(?:\$?([0-9]{1,7}))?")


class Area(NamedTuple):
    """A rectangle of cells. Rows and columns count from 1, and all four edges belong to it."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def named(cls, name: str) -> "Area":
        """Return the area with a name such as `B2`, `$B$2:C5`, `B:C` or `2:5`.

        Raise `ValueError` if the name is malformed, or goes past the edge of a sheet.
        """
        matches = [_CORNER.fullmatch(each) for each in name.split(":")]
        corners = [each for each in matches if each and each[0]]
        rows = [int(each[2]) for each in corners if each[2]]
        columns = [column_number(each[1]) for each in corners if each[1]]
        are_alike = {len(rows), len(columns)} <= {0, len(matches)}
        if not corners or len(matches) > 2 or not are_alike:
            raise ValueError(f"{name!r} is not a range")
        rows, columns = rows or [1, LAST_ROW], columns or [1, LAST_COLUMN]
        if min(rows) < 1 or max(rows) > LAST_ROW:
            raise ValueError(f"{name!r} is outside a sheet")
        return cls(min(rows), min(columns), max(rows), max(columns))

    @classmethod
    def of_cell(cls, row: int, column: int) -> "Area":
        return cls(row, column, row, column)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def top_left(self) -> tuple[int, int]:
        """The row and column of its first cell."""
        return self.top, self.left

    @property
    def size(self) -> int:
        """How many cells it has."""
        return len(self.rows) * len(self.columns)

    def positions(self) -> Iterator[tuple[int, int]]:
        """Yield the row and column of each of its cells, in reading order."""
        return ((row, column) for row in self.rows for column in self.columns)

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def covers(self, other: "Area") -> bool:
        """Return whether this area has every cell of another."""
        return other.within(self) == other

    def overlaps(self, other: "Area") -> bool:
        """Return whether the two areas have a cell in common."""
        share_rows = self.top <= other.bottom and other.top <= self.bottom
        return share_rows and self.left <= other.right and other.left <= self.right

    def within(self, other: "Area") -> "Area | None":
        """Return the cells that the two areas have in common, if there are any."""
        if not self.overlaps(other):
            return None
        top, left = max(self.top, other.top), max(self.left, other.left)
        return Area(top, left, min(self.bottom, other.bottom), min(self.right, other.right))

    def joined(self, row: int, column: int) -> "Area":
        """Return the smallest area that holds this one and a cell."""
        top, left, bottom, right = self
        return Area(min(top, row), min(left, column), max(bottom, row), max(right, column))

    def __str__(self) -> str:
        corners = cell_name(self.top, self.left), cell_name(self.bottom, self.right)
        return ":".join(dict.fromkeys(corners))


def area_named(name: str | None) -> Area | None:
    """Return the area with a name such as `A1:B2`, or None if that is no range."""
    with suppress(ValueError):
        return Area.named(name or "")
    return None


def bounds_of(areas: Iterable[Area]) -> Area:
    """Return the smallest area that holds all of these, of which there must be one at least."""
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def coalesced(areas: Iterable[Area]) -> list[Area]:
    """Return the same cells, with the areas that share a whole side joined into one."""
    stacked: list[Area] = []
    for area in sorted(areas, key=lambda x: (x.left, x.right, x.top)):
        if stacked and stacked[-1].columns == area.columns and area.top <= stacked[-1].bottom + 1:
            area = bounds_of([stacked.pop(), area])
        stacked.append(area)
    joined: list[Area] = []
    for area in sorted(stacked, key=lambda x: (x.top, x.bottom, x.left)):
        if joined and joined[-1].rows == area.rows and area.left <= joined[-1].right + 1:
            area = bounds_of([joined.pop(), area])
        joined.append(area)
    return joined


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


@cache
def column_number(letters: str) -> int:
    """Return a column's number, such as 28 for "AB". Raise `ValueError` if there is none."""
    number = 0
    if len(letters) <= 3 and letters.isascii() and letters.isalpha():
        for letter in letters.upper():
            number = number * 26 + ord(letter) - ord("A") + 1
    if not 1 <= number <= LAST_COLUMN:
        raise ValueError(f"{letters!r} is not a column")
    return number


@cache
def column_letters(column: int) -> str:
    """Return a column's name, such as "AB" for 28."""
    letters = ""
    while column > 0:
        column, last = divmod(column - 1, 26)
        letters = chr(ord("A") + last) + letters
    return letters


def cell_name(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def sheet_name_error(name: str) -> str | None:
    """Return why Excel would not accept a sheet's name, in words that follow that name."""
    if not 0 < length_of(name) <= _LONGEST_SHEET_NAME:
        return f"has {length_of(name)} characters, and must have 1 to {_LONGEST_SHEET_NAME}"
    if forbidden := re.search(r"[\\/?*:\[\]\x00]", name):
        return f"holds {forbidden[0]!r}, and may hold none of \\ / ? * : [ ]"
    if "'" in (name[0], name[-1]):
        return "starts or ends with an apostrophe"
    return None


def unquoted(sheet: str) -> str:
    """Return a sheet's name, given the way that an address writes it."""
    return sheet[1:-1].replace("''", "'") if sheet[:1] == sheet[-1:] == "'" else sheet


def quoted(sheet: str) -> str:
    """Return a sheet's name as an address writes it."""
    return sheet if sheet.isidentifier() else "'{}'".format(sheet.replace("'", "''"))


@dataclass(frozen=True, slots=True)
class Sheet:
    """The step to a sheet in an address."""

    name: str
    noun = "sheet"

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Cells:
    """The step to a cell or a range in an address, such as "Data!B2:B9"."""

    sheet: str
    area: Area
    noun = "cells"

    def __str__(self) -> str:
        return f"{quoted(self.sheet)}!{self.area}"


def address_of(sheet: str, row: int, column: int) -> Address:
    """Return the address of one cell."""
    return Address.of(Cells(sheet, Area.of_cell(row, column)))
