"""Finds the areas that hold a cell, or overlap a range, among very many."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from functions.documents.workbook.areas import Area

T = TypeVar("T")


class AreaIndex(Generic[T]):
    """Finds the areas at a row or a cell without trying every one. Each area has a value."""

    def __init__(self, entries: Iterable[tuple[Area, T]]) -> None:
        self.entries = list(entries)
        # An area is filed under bands of rows as tall as it is, so it lies in two of them at most.
        self._bands: dict[tuple[int, int], list[tuple[Area, T]]] = defaultdict(list)
        for area, value in self.entries:
            scale = (area.bottom - area.top).bit_length()
            for band in {area.top >> scale, area.bottom >> scale}:
                self._bands[scale, band].append((area, value))
        self._scales = sorted({scale for scale, _ in self._bands})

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
