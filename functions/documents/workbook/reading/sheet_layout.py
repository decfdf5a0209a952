"""The sizes of a sheet's rows and columns, and which of them are hidden."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.areas import LAST_COLUMN, Area
from functions.documents.workbook.book import Book
from functions.documents.workbook.reading.cell_styles import index_in, number_in

_LEAST_HEIGHT = 4.0  # Points.
_LEAST_WIDTH = 1.0  # Characters, of which 0.7 is padding.
_USUAL_HEIGHT = 15.0
_USUAL_WIDTH = 9.14
_POINTS_PER_CHARACTER = 5.25
_UNUSUAL_HEIGHT = re.compile(rb"""ht(?<=\sht)\s*=\s*["'](?!(?:[4-9]|[1-9]\d+)(?:\.\d*)?["'])""")


class Extent(NamedTuple):
    """How much room a row or a column takes."""

    points: float
    concealment: str | None = None
    """Why what it holds cannot be seen, such as "in a hidden row"."""


class SheetLayout:
    def __init__(self, book: Book, sheet: str) -> None:
        self._grid = book.grid(sheet)
        frame = self._grid.frame
        found = frame.find("{*}sheetFormatPr")
        defaults = {} if found is None else dict(found.items())
        self._default_row = _default_row(defaults)
        self._default_width = number_in(defaults.get("defaultColWidth"), _USUAL_WIDTH)
        self._default_column = _column_of_width(self._default_width)
        columns = sorted(frame.iterfind("{*}cols/{*}col"), key=lambda x: index_in(x.get("min")))
        self._starts = [index_in(each.get("min")) for each in columns]
        self._columns = [(index_in(each.get("max")), self._column(each)) for each in columns]
        owners = [frame, *(book.package.xml(x.part) for x in book.tables_on(sheet))]
        filters = (x for owner in owners for x in owner.iterfind("{*}autoFilter[{*}filterColumn]"))
        self._filtered = [area for each in filters for area in areas_in(each.get("ref"))]
        self._rows: dict[int, Extent] = {}

    @property
    def settings(self) -> object:
        """All that it depends on but the rows themselves, to compare with another version's."""
        return self._default_row, self._default_column, self._starts, self._columns

    def concealed_columns(self) -> list[range]:
        """Return each run of columns that cannot be seen."""
        ends = (last + 1 for last, _ in self._columns)
        edges = sorted(
            {1, LAST_COLUMN + 1, *(x for x in (*self._starts, *ends) if 0 < x <= LAST_COLUMN)}
        )
        runs: list[range] = []
        for start, stop in pairwise(edges):
            if self.column(start).concealment:
                first = runs.pop().start if runs and runs[-1].stop == start else start
                runs.append(range(first, stop))
        return runs

    def column(self, number: int) -> Extent:
        index = bisect_right(self._starts, number) - 1
        if index >= 0 and number <= self._columns[index][0]:
            return self._columns[index][1]
        return self._default_column

    def row(self, number: int) -> Extent:
        if number not in self._rows:
            xml = self._grid.rows.get(number, b"")
            parsed = self._grid.row_elements([number] if b"ht" in xml or b"hidden" in xml else [])
            self._rows[number] = next((self._row(*each) for each in parsed), self._default_row)
        return self._rows[number]

    def may_conceal_row(self, xml: bytes) -> bool:
        """Return whether a row's XML deserves a closer look. This is much quicker than `row`."""
        return bool(
            b"hidden" in xml or self._default_row.concealment or _UNUSUAL_HEIGHT.search(xml)
        )

    def _row(self, number: int, row: Element) -> Extent:
        if not is_true(row.get("hidden")):
            return _row_of_height(number_in(row.get("ht"), self._default_row.points))
        if any(each.top < number <= each.bottom for each in self._filtered):
            return Extent(0, "hidden by a filter")
        return _hidden("row", row)

    def _column(self, column: Element) -> Extent:
        if is_true(column.get("hidden")):
            return _hidden("column", column)
        return _column_of_width(number_in(column.get("width"), self._default_width))


def _default_row(defaults: dict[str, str]) -> Extent:
    """Return the extent of a row that has cells, but no height of its own.

    `zeroHeight` alone hides only the rows that the sheet does not list, and those are empty.
    """
    height = number_in(defaults.get("defaultRowHeight"), _USUAL_HEIGHT)
    is_fixed = is_true(defaults.get("customHeight")) or is_true(defaults.get("zeroHeight"))
    return _row_of_height(height if is_fixed or height >= _LEAST_HEIGHT else _USUAL_HEIGHT)


def _hidden(noun: str, element: Element) -> Extent:
    if index_in(element.get("outlineLevel")) > 0:
        return Extent(0, f"hidden in a collapsed group of {noun}s")
    return Extent(0, f"in a hidden {noun}")


def _row_of_height(height: float) -> Extent:
    if height >= _LEAST_HEIGHT:
        return Extent(height)
    return Extent(max(height, 0), f"hidden by a row height of {height:g} pt")


def _column_of_width(width: float) -> Extent:
    concealment = f"hidden by a column width of {width:.2g}" if width < _LEAST_WIDTH else None
    return Extent(max(width, 0) * _POINTS_PER_CHARACTER, concealment)


def areas_in(names: str | None) -> list[Area]:
    """Return the ranges in a list such as "A1:B2 D4". A malformed one is left out."""
    areas = []
    for name in (names or "").split():
        try:
            areas.append(Area.named(name))
        except ValueError:
            continue
    return areas
