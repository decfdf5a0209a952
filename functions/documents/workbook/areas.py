"""Cells and ranges by their A1 names."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
_CORNER = re.compile(r"\$?([A-Za-z]{0,3})\$?(\d{0,7})")


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def named(cls, name: str) -> "Area":
        """Such as `B2`, `$B$2:C5`, `B:C` or `2:5`."""
        corners = [_CORNER.fullmatch(each) for each in name.split(":")]
        if not all(each and each[0] for each in corners):
            raise ValueError(name)
        rows = [int(each[2]) for each in corners if each and each[2]] or [1, LAST_ROW]
        letters = [each[1] for each in corners if each and each[1]]
        columns = [*map(column_number, letters)] or [1, LAST_COLUMN]
        return cls(min(rows), min(columns), max(rows), max(columns))

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def joined(self, row: int, column: int) -> "Area":
        top, left, bottom, right = self
        return Area(min(top, row), min(left, column), max(bottom, row), max(right, column))

    def __str__(self) -> str:
        corners = cell_name(self.top, self.left), cell_name(self.bottom, self.right)
        return ":".join(dict.fromkeys(corners))


@cache
def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


@cache
def _letters(column: int) -> str:
    higher, last = divmod(column - 1, 26)
    return (_letters(higher) if higher else "") + chr(65 + last)


def cell_name(row: int, column: int) -> str:
    return f"{_letters(column)}{row}"


def unquoted(sheet: str) -> str:
    """A sheet's name, from the way that an address writes it."""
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
