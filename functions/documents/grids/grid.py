"""A grid of changed cells, with the headings and the neighbours that make sense of them."""

from dataclasses import dataclass, field
from typing import Literal

LineState = Literal["kept", "inserted", "deleted"]


@dataclass(frozen=True)
class GridCell:
    """One cell. Its values are as the sheet displays them, and None where it is empty."""

    state: Literal["same", "edited", "result"] = "same"
    """It is "edited" if what is typed in it changed, and "result" if only what that gives did."""
    before: str | None = None
    after: str | None = None
    typed: tuple[str, str] | None = None
    """Its formulas, or its exact values if the displayed ones would mislead, before and after."""
    is_number: bool = False
    notes: list[str] = field(default_factory=list)
    """Such as its defined name, or why a reader cannot see it."""
    is_cut: bool = False
    """Whether only a part of a long text is given."""


@dataclass(frozen=True)
class GridLine:
    """The head of a row or a column."""

    name: str
    """Its number or letter. For one that was deleted, that is the one it had."""
    state: LineState = "kept"
    note: str | None = None
    """Such as "hidden"."""
    heading: str | None = None
    """For a column, the text above its cells."""
    skipped: int = 0
    """How many are left out just before it."""


@dataclass(frozen=True)
class Grid:
    """Some changed rows of one sheet, which share their columns."""

    sheet: str | None
    note: str | None
    """Such as "hidden sheet"."""
    columns: list[GridLine]
    rows: list[GridLine]
    cells: list[list[GridCell]]


@dataclass(frozen=True)
class GridPage:
    """The grids for one page of a file's changed rows."""

    grids: list[Grid]
    start: int
    """How many changed rows come before this page."""
    count: int
    total: int
