"""A file's cells, and what the user has said about reading them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ontology.errors import BadInput, bulleted, counted

ABSENT: Any = object()
"""A field that a JSON object leaves out. Unlike a blank, which is None, it clears nothing."""


@dataclass(frozen=True)
class ReadingOptions:
    """Each is the option of the same name, and settles what a file leaves open."""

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
    """One that has no value to read, such as Excel's #REF!."""

    shown: str
    advice: str

    def __repr__(self) -> str:
        return self.shown


@dataclass(frozen=True)
class Sheet:
    """Rows of cells, before we know where the header is."""

    name: str
    label: str
    rows: list[list[Any]]
    separator: str | None = None


@dataclass(eq=False)
class Column:
    header: str
    cells: list[Any]


@dataclass(frozen=True)
class Table:
    name: str
    label: str
    """How messages name it."""
    columns: list[Column]
    row_numbers: Sequence[int]
    separator: str | None = None
    notes: list[str] = field(default_factory=list)
    is_typed: bool = False
    """Whether its format tells text from a number, and empty text from no value."""

    def place(self, index: int, column: Column) -> str:
        return f"Row {self.row_numbers[index]}, column {column.header!r}"

    def refusal(self, problems: Sequence[str]) -> BadInput:
        found = f"{self.label} has {counted(len(problems), 'problem')}, so nothing was imported:"
        return BadInput(bulleted(found, problems))
