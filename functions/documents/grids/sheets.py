"""What a grid needs to know about a changed sheet, whatever kind of file it is in."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from functions.documents.compare.changes import Difference
from functions.documents.compare.lines import cut, first_shown
from functions.documents.grids.grid import GridCell, GridLine

_LONGEST_EDITED = 600
_LONGEST_UNCHANGED = 40


class Line(NamedTuple):
    """A row or a column. Lines sort in the order in which they are shown."""

    number: int
    """Its number in the new version or, if it was deleted, that of the one before it."""
    deleted: int = 0
    """If it was deleted, its number in the old version."""


class ChangedSheet(Protocol):
    """A sheet in two versions."""

    @property
    def name(self) -> str | None: ...

    @property
    def note(self) -> str | None: ...

    @property
    def is_new(self) -> bool:
        """Whether only the new version has it, so that all its cells count as edited."""

    @property
    def edited(self) -> Mapping[Line, Collection[Line]]:
        """The columns of the edited cells in each row that has some."""

    def filled_columns(self, row: Line) -> Collection[Line]:
        """Return the columns in which a row has something."""

    def explaining_columns(self, row: Line, column: Line) -> Sequence[Line]:
        """Return the columns that label an edited cell, and those with its row's new results."""

    def heading(self, row: Line, column: Line) -> str | None:
        """Return the text that heads a cell's column."""

    def row_head(self, row: Line) -> GridLine: ...

    def column_head(self, column: Line) -> GridLine: ...

    def cell(self, row: Line, column: Line) -> GridCell: ...

    def place_of(self, change: Difference) -> tuple[Line, Line] | None:
        """Return the row and the column of the first cell that a change edits, if it is here."""

    def shows(self, change: Difference, shown: Collection[tuple[Line, Line]]) -> bool:
        """Return whether these cells, as a grid gives them, tell all that a change does."""


def shortened(cell: GridCell) -> GridCell:
    """Return a cell with its long texts cut, from just before they first differ."""
    longest = _LONGEST_UNCHANGED if cell.state == "same" else _LONGEST_EDITED
    before, after = _cut_both(cell.before or "", cell.after or "", longest)
    short = replace(
        cell,
        before=cell.before and before,
        after=cell.after and after,
        formulas=cell.formulas and _cut_both(*cell.formulas, longest),
    )
    return replace(short, is_cut=short != cell)


def _cut_both(before: str, after: str, longest: int) -> tuple[str, str]:
    start = first_shown(before, after) if max(len(before), len(after)) > longest else 0
    return cut(before, start, longest), cut(after, start, longest)
