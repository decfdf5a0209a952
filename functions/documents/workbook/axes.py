"""Where a sheet's rows and columns go in an edit, or went between two versions."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TypeAlias, TypeVar

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area

T = TypeVar("T")

ByPlace: TypeAlias = dict[int, dict[int, T]]
"""Something for each cell, by its row and then its column."""

ALL_ROWS, ALL_COLUMNS = range(1, LAST_ROW + 1), range(1, LAST_COLUMN + 1)


@dataclass(frozen=True)
class Axis:
    """What became of a sheet's rows, or of its columns.

    Either some were inserted and deleted, or some changed places. `Axis()` changes nothing.
    """

    deleted: Sequence[range] = ()
    """By their old numbers, in order."""
    inserted: Sequence[range] = ()
    """By their new numbers, in order."""
    reordered: Mapping[int, int] = field(default_factory=dict)
    """The new number of each that changed places with others, as in a sort."""

    @property
    def is_shifted(self) -> bool:
        return bool(self.deleted or self.inserted)

    @property
    def is_unchanged(self) -> bool:
        return not (self.deleted or self.inserted or self.reordered)

    @cached_property
    def inverse(self) -> "Axis":
        """The axis that leads from the new version to the old."""
        return Axis(self.inserted, self.deleted, {new: old for old, new in self.reordered.items()})

    def new_number(self, number: int) -> int | None:
        """Return where a row or a column is now, or None if it was deleted."""
        if not self.is_shifted:
            return self.reordered.get(number, number)
        span = self.new_span(number, number)
        return span[0] if span else None

    def new_span(self, first: int, last: int) -> tuple[int, int] | None:
        """Return the ends of a range as insertions and deletions leave it. A sort leaves it alone.

        Return None if all of it was deleted.
        """
        before, after = self._survivors
        start, end = before.count_through(first - 1) + 1, before.count_through(last)
        return (after.nth(start), after.nth(end)) if start <= end else None

    def around(self, number: int) -> tuple[int, ...]:
        """Return the nearest on each side that were not deleted, or the number if it was not."""
        before = self._survivors[0]
        rank = before.count_through(number)
        if rank and before.nth(rank) == number:
            return (number,)
        return (before.nth(rank), before.nth(rank + 1)) if rank else (before.nth(1),)

    @cached_property
    def edges(self) -> list[int]:
        """The old numbers, in order, of those that did not move as the one before them did."""
        before, after = self._survivors
        pushed = (before.nth(after.count_through(gap.start) + 1) for gap in self.inserted)
        ends = (end for gap in self.deleted for end in (gap.start, gap.stop))
        return sorted({*pushed, *ends} - {1})

    @cached_property
    def _survivors(self) -> tuple["_Survivors", "_Survivors"]:
        return _Survivors(self.deleted), _Survivors(self.inserted)


class _Survivors:
    """The numbers from 1 on that are outside some ranges."""

    def __init__(self, gaps: Sequence[range]) -> None:
        self._gaps = gaps
        self._starts = [gap.start for gap in gaps]
        self._skipped = [0, *accumulate(map(len, gaps))]
        self._ranks = [gap.start - n for gap, n in zip(gaps, self._skipped, strict=False)]

    def count_through(self, number: int) -> int:
        begun = bisect_right(self._starts, number)
        beyond = max(self._gaps[begun - 1][-1] - number, 0) if begun else 0
        return number - self._skipped[begun] + beyond

    def nth(self, rank: int) -> int:
        return rank + self._skipped[bisect_right(self._ranks, rank)]


@dataclass(frozen=True)
class Layout:
    """What became of a sheet's cells. `Layout()` leaves each where it was."""

    rows: Axis = field(default_factory=Axis)
    columns: Axis = field(default_factory=Axis)
    across: range = ALL_COLUMNS
    """The columns in which the rows moved. A list may be sorted while another beside it is not."""
    down: range = ALL_ROWS
    """The rows in which the columns moved, which are a table's if one was inserted in it."""

    @property
    def whole_rows(self) -> Axis:
        """What became of the rows themselves, with their heights."""
        return self.rows if self.across == ALL_COLUMNS else Axis()

    @property
    def whole_columns(self) -> Axis:
        """What became of the columns themselves, with their widths."""
        return self.columns if self.down == ALL_ROWS else Axis()

    @property
    def is_partial(self) -> bool:
        """Whether cells moved only within some columns or rows, and not across the whole sheet."""
        return self.across != ALL_COLUMNS or self.down != ALL_ROWS

    @property
    def is_unchanged(self) -> bool:
        return self.rows.is_unchanged and self.columns.is_unchanged

    @property
    def inserted_rows(self) -> list[Area]:
        """The cells of each block of new rows."""
        return [Area(x[0], self.across[0], x[-1], self.across[-1]) for x in self.rows.inserted]

    @property
    def inserted_columns(self) -> list[Area]:
        """The cells of each block of new columns."""
        return [Area(self.down[0], x[0], self.down[-1], x[-1]) for x in self.columns.inserted]

    @cached_property
    def inverse(self) -> "Layout":
        """The layout that leads from the new version to the old."""
        return Layout(self.rows.inverse, self.columns.inverse, self.across, self.down)

    def new_place(self, row: int, column: int) -> tuple[int, int] | None:
        """Return the row and column where a cell is now, or None if it was deleted."""
        new_row = self.rows.new_number(row) if column in self.across else row
        new_column = self.columns.new_number(column) if row in self.down else column
        return (new_row, new_column) if new_row and new_column else None

    def axes_of(self, area: Area) -> tuple[Axis, Axis]:
        """Return how a range's rows and columns move. One that sticks out of what moved stays."""
        rows = self.rows if area.left in self.across and area.right in self.across else _UNMOVED
        columns = self.columns if area.top in self.down and area.bottom in self.down else _UNMOVED
        return rows, columns

    def new_area(self, area: Area) -> Area | None:
        """Return a range as insertions and deletions leave it, or None if it was deleted."""
        row_axis, column_axis = self.axes_of(area)
        rows = _new_span(row_axis, area.top, area.bottom, LAST_ROW)
        columns = _new_span(column_axis, area.left, area.right, LAST_COLUMN)
        return Area(rows[0], columns[0], rows[1], columns[1]) if rows and columns else None

    def arranged(self, cells: ByPlace[T]) -> ByPlace[T]:
        """Return the old version's cells at their new places, without those that were deleted."""
        if self.columns.is_unchanged and self.across == ALL_COLUMNS:
            return {new: row for old, row in cells.items() if (new := self.rows.new_number(old))}
        columns = {column for row in cells.values() for column in row}
        new_columns = {column: self.columns.new_number(column) for column in columns}
        arranged: ByPlace[T] = {}
        for number, row in cells.items():
            new_number = self.rows.new_number(number)
            for column, cell in row.items():
                new_row = new_number if column in self.across else number
                new_column = new_columns[column] if number in self.down else column
                if new_row and new_column:
                    arranged.setdefault(new_row, {})[new_column] = cell
        return arranged


def _new_span(axis: Axis, first: int, last: int, edge: int) -> tuple[int, int] | None:
    """Return a range's new ends. One that reaches the edge of the sheet still does so."""
    if (first, last) == (1, edge) or not axis.is_shifted:
        return first, last
    span = axis.new_span(first, last)
    if span is None or span[0] > edge:
        return None
    return span[0], edge if last == edge else min(span[1], edge)


_UNMOVED = Axis()
