"""Addresses whole rows and columns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from functions.documents.addresses import Address
from functions.documents.workbook.areas import column_letters, quoted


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
