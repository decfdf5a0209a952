"""The sheets, tables and columns that a file is read into, and the options for reading it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ontology.errors import BadInput, bulleted, counted

ABSENT: Any = object()
"""The cell for a field that a JSON object leaves out.

A blank cell, which is None, clears the stored value. An absent one leaves it unchanged.
"""


@dataclass(frozen=True)
class ReadingOptions:
    """How to read a file. Each field is the command-line option of the same name."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    null: Sequence[str] = ()
    skip: Sequence[str] = ()
    text: Sequence[str] = ()
    files_in: Path | None = None


@dataclass(frozen=True)
class BrokenCell:
    """A cell that has no value, such as Excel's #REF!, with advice on how to correct it."""

    shown: str
    advice: str

    def __repr__(self) -> str:
        return self.shown


@dataclass(frozen=True)
class Sheet:
    """The raw rows of a worksheet or a CSV file, before its header has been found."""

    name: str
    label: str
    rows: list[list[Any]]
    separator: str | None = None


@dataclass(eq=False)
class Column:
    """One column of a table. `cells` has an entry for each of the table's rows."""

    header: str
    cells: list[Any]


@dataclass(frozen=True)
class Table:
    """The columns of one table in a file, with their headers."""

    name: str
    label: str
    """The table's name in messages, which includes its file."""
    columns: list[Column]
    row_numbers: Sequence[int]
    """The number that each row has in the file."""
    separator: str | None = None
    notes: list[str] = field(default_factory=list)
    """Remarks for the user, such as which rows were skipped."""
    is_typed: bool = False
    """Whether the file's format distinguishes text from numbers, and empty text from null."""

    def place(self, index: int, column: Column) -> str:
        """Return a cell's row and column as messages name them."""
        return f"Row {self.row_numbers[index]}, column {column.header!r}"

    def refusal(self, problems: Sequence[str]) -> BadInput:
        """Return the error that refuses this table and lists its problems."""
        found = f"{self.label} has {counted(len(problems), 'problem')}, so nothing was imported:"
        return BadInput(bulleted(found, problems))
