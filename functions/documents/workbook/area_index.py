"""Finds the areas that hold a cell, or overlap a range, among very many."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from functions.documents.workbook.areas import Area

T = TypeVar("T")


class AreaIndex(Generic[T]):
    """Finds the areas at a row or a cell without trying every one. Each area has a value."""

    def __init__(self, entries: Iterable[tuple[Area, T]]) -> None:
        self.entries: list[tuple[Area, T]] = []
        # An area is filed under bands of rows as tall as it is, so it lies in two of them at most.
        self._bands: dict[tuple[int, int], list[tuple[Area, T]]] = defaultdict(list)
        self._scales: list[int] = []
        for area, value in entries:
            self.add(area, value)

    def add(self, area: Area, value: T) -> None:
        self.entries.append((area, value))
        scale = (area.bottom - area.top).bit_length()
        if scale not in self._scales:
            insort(self._scales, scale)
        for band in {area.top >> scale, area.bottom >> scale}:
            self._bands[scale, band].append((area, value))

    def at(self, row: int, column: int) -> list[T]:
        """Return the value of each area that holds a cell."""
        if not self.entries:
            return []
        return [value for area, value in self._near(row) if area.holds(row, column)]

    def overlapping(self, wanted: Area) -> Iterator[T]:
        """Yield the value of each area that has a cell in common with one."""
        if wanted.bottom - wanted.top > len(self.entries):
            yield from (value for area, value in self.entries if area.overlaps(wanted))
            return
        for scale in self._scales:
            for band in range(wanted.top >> scale, (wanted.bottom >> scale) + 1):
                for area, value in self._bands.get((scale, band), ()):
                    if area.overlaps(wanted) and max(area.top, wanted.top) >> scale == band:
                        yield value

    def reaches(self, row: int) -> bool:
        """Return whether any area has cells in a row."""
        return any(area.top <= row <= area.bottom for area, _ in self._near(row))

    def _near(self, row: int) -> Iterator[tuple[Area, T]]:
        for scale in self._scales:
            yield from self._bands.get((scale, row >> scale), ())


class Areas:
    """An index of areas that do not overlap, such as merged ranges."""

    def __init__(self, areas: Iterable[Area] = ()) -> None:
        self._index = AreaIndex((each, each) for each in areas)

    def add(self, area: Area) -> None:
        self._index.add(area, area)

    def at(self, row: int, column: int) -> Area | None:
        """Return the area that holds a cell."""
        found = self._index.at(row, column)
        return found[0] if found else None

    def overlapping(self, other: Area) -> Area | None:
        """Return an area that has a cell in common with another."""
        return next(self._index.overlapping(other), None)
