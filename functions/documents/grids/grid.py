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
    formulas: tuple[str, str] | None = None
    """Its formula before and after, if that was edited. An empty text stands for none."""
    fill: int | None = None
    """A number that the cells share whose formulas, old and new, are copies of each other's."""
    filled_from: str | None = None
    """The name of the first such cell in the grid, whose `formulas` then stand for this one's."""
    is_number: bool = False
    notes: list[str] = field(default_factory=list)
    """Such as its defined name, its exact value, or why a reader cannot see it."""
    oddness: str | None = None
    """Why its change is unlike the others in its column, if it is."""
    is_cut: bool = False
    """Whether only a part of a long text is given."""

    @property
    def differs_only_in_spaces(self) -> bool:
        before, after = self.before or "", self.after or ""
        return self.state != "same" and before != after and before.split() == after.split()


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

    @property
    def edited_columns(self) -> list[str]:
        """The names of the columns in which something was typed."""
        columns = zip(self.columns, zip(*self.cells, strict=True), strict=True)
        return [head.name for head, cells in columns if any(x.state == "edited" for x in cells)]

    @property
    def has_results(self) -> bool:
        return any(cell.state == "result" for row in self.cells for cell in row)


@dataclass(frozen=True)
class GridPage:
    """The grids for one page of a file's changed rows."""

    grids: list[Grid]
    start: int
    """How many changed rows come before this page."""
    count: int
    total: int
    odd_grids: list[Grid] = field(default_factory=list)
    """On the first page of many rows, the odd ones of all pages."""
