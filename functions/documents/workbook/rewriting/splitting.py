"""Splits a range whose cells have copies of one formula into parts that can be rewritten as one."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from functions.documents.workbook.areas import Area
from functions.documents.workbook.axes import ALL_COLUMNS, ALL_ROWS, Axis, Layout
from functions.documents.workbook.formulas.references import Reference, references_in, sheet_of
from functions.documents.workbook.rewriting.mapping import ReferenceMap


def like_parts(
    mapping: ReferenceMap, sheet: str, area: Area, formulas: Sequence[str]
) -> Iterator[Area]:
    """Yield the parts of an area that survive, each of which still has copies of one formula.

    `formulas` are those of the area's first cell. In each part the cells move alike, and so do
    the cells that they refer to.
    """
    layout = mapping.layout_of(sheet)
    references = [each for formula in formulas for each in references_in(formula)]
    rows, columns = _Cuts(area.rows, ALL_ROWS), _Cuts(area.columns, ALL_COLUMNS)
    for reference in references:
        if (target := mapping.layout_of(sheet_of(reference, sheet))).is_unchanged:
            continue
        for row, column in _relative_parts(reference):
            rows.add(row, target.rows, target.down, is_range=bool(reference.last))
            columns.add(column, target.columns, target.across, is_range=bool(reference.last))
    for growth in mapping.growths:
        for row, _ in (each for x in references if x.last for each in _relative_parts(x)):
            rows.add_at(row, [growth.old.bottom, growth.old.bottom + 1])
    for part in moving_parts(layout, area):
        yield from _cut(part, sorted(rows.numbers), sorted(columns.numbers))


def moving_parts(layout: Layout, area: Area) -> list[Area]:
    """Return the parts of an area that survive, in each of which all cells move alike."""
    return [x for x in _cut(area, *_edges(layout)) if layout.new_place(x.top, x.left)]


def is_moved_whole(layout: Layout, area: Area) -> bool:
    """Return whether a range keeps all of its cells, in their order, and gets no others."""
    new = layout.new_area(area)
    if new is None or (len(new.rows), len(new.columns)) != (len(area.rows), len(area.columns)):
        return False
    down, across = new.top - area.top, new.left - area.left
    parts = _cut(area, *_edges(layout))
    return all(layout.new_place(x.top, x.left) == (x.top + down, x.left + across) for x in parts)


def new_areas(layout: Layout, area: Area) -> list[Area]:
    """Return what becomes of a range that may fall apart, as when only a table's columns move."""
    across, down = layout.across, layout.down
    parts = list(_cut(area, [down.start, down.stop], [across.start, across.stop]))
    moved = [layout.new_area(each) for each in parts]
    return [area] if moved == parts else [each for each in moved if each]


class _Cuts:
    """The rows, or the columns, of a range at which a new part must start."""

    def __init__(self, span: range, whole: range) -> None:
        self._span, self._whole = span, whole
        self.numbers: set[int] = set()

    def add(self, first: int | None, axis: Axis, band: range, *, is_range: bool) -> None:
        """Cut wherever a relative reference, which is `first` in the first cell, meets an edge."""
        if first is None or len(self._span) == 1:
            return
        self.add_at(first, [*axis.edges, *([] if band == self._whole else [band.start, band.stop])])
        if not is_range:
            return
        # An end of a range that is deleted goes to the nearest survivor, whatever the distance.
        for gap in axis.deleted:
            self.add_at(first, range(max(gap.start, first), min(gap.stop, first + len(self._span))))

    def add_at(self, first: int | None, edges: Iterable[int]) -> None:
        if first is not None:
            distances = ((edge - first) % len(self._whole) for edge in edges)
            self.numbers.update(self._span.start + x for x in distances if x < len(self._span))


def _edges(layout: Layout) -> tuple[Sequence[int], Sequence[int]]:
    """Return the rows, and the columns, whose cells do not move as those before them do."""
    rows, columns = layout.rows.edges, layout.columns.edges
    if layout.is_partial:
        rows = sorted({*rows, layout.down.start, layout.down.stop})
        columns = sorted({*columns, layout.across.start, layout.across.stop})
    return rows, columns


def _relative_parts(reference: Reference) -> Iterator[tuple[int | None, int | None]]:
    """Yield the row and the column of each corner, with None for what has a `$`."""
    for row, column, is_row_absolute, is_column_absolute in reference.corners:
        yield None if is_row_absolute else row, None if is_column_absolute else column


def _cut(area: Area, rows: Sequence[int], columns: Sequence[int]) -> Iterator[Area]:
    for top, bottom in _spans(area.top, area.bottom, rows):
        for left, right in _spans(area.left, area.right, columns):
            yield Area(top, left, bottom, right)


def _spans(first: int, last: int, cuts: Sequence[int]) -> Iterator[tuple[int, int]]:
    inner = cuts[bisect_right(cuts, first) : bisect_right(cuts, last)]
    return ((start, stop - 1) for start, stop in pairwise([first, *inner, last + 1]))
