"""What a cell is called: its defined name, or else the words that a reader finds beside it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from functools import cache, cached_property
from itertools import takewhile

from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.xml import is_true
from functions.documents.workbook.area_index import Areas
from functions.documents.workbook.areas import Area, Cells
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.reading.display import displayed_cell
from functions.documents.workbook.reading.locating import ranges_of
from functions.documents.workbook.reading.visibility import SheetVisibility, Visibility

_LONGEST_PART = 40
_ROWS_SEARCHED_ABOVE = 60
_ROWS_SEARCHED_AT_THE_TOP = 10
_WIDEST_GAP = 2
_YEARS = range(1900, 2200)
_WORD = re.compile(r"\w")


class Labels:
    """The labels of a workbook's cells. Get it with `package.view(Labels)`.

    Text that a reader cannot see is never a label. A label is still the file's own text, so always
    show the address with it.
    """

    def __init__(self, package: Package) -> None:
        self._book = package.view(Book)
        self._sheet = cache(lambda name: _SheetLabels(package.view(Visibility).sheet(name)))

    def of(self, sheet: str, area: Area) -> str | None:
        """Return what to call a cell, or a part of one row or column, as in "Revenue, 2027"."""
        if name := self.names.get(Cells(sheet, area)):
            return name
        try:
            parts = self._sheet(sheet).parts_for(area)
        except UnreadableFile:
            return None
        return ", ".join(dict.fromkeys(map(_shortened, parts))) or None

    def heading_of(self, sheet: str, row: int, column: int) -> str | None:
        """Return the heading of a cell's column, as in "2027", or None if it has none."""
        try:
            return ", ".join(map(_shortened, self._sheet(sheet).heading_for(row, column))) or None
        except UnreadableFile:
            return None

    def columns_that_label(self, sheet: str, row: int, column: int) -> list[int]:
        """Return the columns whose text says what a cell's row is about."""
        try:
            return [each.column for each in self._sheet(sheet).row_label(row, column)]
        except UnreadableFile:
            return []

    @cached_property
    def names(self) -> dict[Cells, str]:
        """The defined name of each range that has one, without hidden names and Excel's own."""
        found: dict[Cells, str] = {}
        for each in self._book.names:
            is_shown = not (each.name.startswith("_xl") or is_true(each.element.get("hidden")))
            if is_shown and len(ranges := ranges_of(self._book, each)) == 1:
                found.setdefault(ranges[0], each.name)
        return found


class _SheetLabels:
    def __init__(self, sheet: SheetVisibility) -> None:
        self._sheet, self._book = sheet, sheet.workbook.book
        self._merges = Areas(sheet.merged)
        self._row = cache(self._read_row)
        self._is_heading_row = cache(self._has_only_headings)

    def parts_for(self, area: Area) -> list[str]:
        """Return the label of an area's row and the heading of its column, if it has just one."""
        row, column = area.top, area.left
        in_one_row, in_one_column = row == area.bottom, column == area.right
        if table := self._book.table_at((self._sheet.name, row, column)):
            if row < table.body.top:
                return []
            key = self._at(row, table.area.left) if column > table.area.left else None
            keys = [self._text(key)] if key and in_one_row else []
            heading = table.columns[column - table.area.left :][:1] if in_one_column else ()
            return [*keys, *heading]
        if in_one_row and self._is_header(row, column):
            return []
        labels = self.row_label(row, column) if in_one_row else []
        if not labels and not any(map(self._row, range(max(row - _WIDEST_GAP - 1, 1), row))):
            return []  # It stands apart from whatever has a heading.
        if not in_one_column or (labels and self._is_only_value(row, column, labels[-1])):
            return list(map(self._text, labels))
        return list(map(self._text, [*labels, *self._headings(row, column)]))

    def heading_for(self, row: int, column: int) -> list[str]:
        """Return the parts of the heading above a cell."""
        if table := self._book.table_at((self._sheet.name, row, column)):
            heading = table.columns[column - table.area.left :][:1]
            return list(heading) if row >= table.body.top else []
        if self._is_header(row, column):
            return []
        if not (self._row(row) and self._is_heading_row(row)):
            return list(map(self._text, self._headings(row, column)))
        # In a list of nothing but text, any row could pass for headings, so its first is taken.
        least = min(len(self._row(row)), 2)
        rows = [
            x for x in takewhile(self._row, self._rows_above(row)) if len(self._row(x)) >= least
        ]
        first = self._at(rows[-1], column) if rows and self._is_heading_row(rows[-1]) else None
        return [self._text(first)] if first and not self._is_title(first) else []

    def _is_header(self, row: int, column: int) -> bool:
        """Return whether a cell is one of several typed headings that begin a list."""
        cells = self._row(row)
        is_typed = column in cells and cells[column].formula is None
        return is_typed and len(cells) > 2 and not self._row(row - 1) and self._is_heading_row(row)

    def row_label(self, row: int, column: int) -> list[Cell]:
        """Return the ends of the nearest run of text at a cell's left, or else the row's date."""
        at_left = [self._at(row, each) for each in range(column - 1, 0, -1)]
        at_left = list(takewhile(lambda each: not self._is_in_table_header(each), at_left))
        nearest = next((n for n, each in enumerate(at_left) if _is_text(each)), len(at_left))
        if run := [each for each in takewhile(_is_text, at_left[nearest:]) if each]:
            return run[:1] if run[0].text.rstrip().endswith(":") else [run[-1], run[0]]
        first = next(filter(None, reversed(at_left)), None)
        return [first] if first and (isinstance(first.value, date) or _is_year(first)) else []

    def _is_in_table_header(self, cell: Cell | None) -> bool:
        table = cell and self._book.table_at(cell.place)
        return bool(cell and table and cell.row < table.body.top)

    def _is_only_value(self, row: int, column: int, label: Cell) -> bool:
        """Return whether a cell is the one figure beside its label, and so needs no heading."""
        others = (x for at, x in self._row(row).items() if label.column < at <= column + 1)
        return all(each.column == column or isinstance(each.value, str) for each in others)

    def _headings(self, row: int, column: int) -> list[Cell]:
        """Return the heading above a cell, after any merged heading that spans that one."""
        is_among_text = _is_text(self._at(row, column))
        for number in self._rows_above(row):
            heading = self._at(number, column)
            if heading is None or not self._is_heading_row(heading.row):
                continue
            above = self._at(heading.row - 1, column)
            if self._is_title(heading):
                return []
            if above and self._is_title(above):
                return [heading]
            if above and len(self._span_of(above).columns) > 1:
                return [above, heading]
            if not (is_among_text and above):
                return [heading]
        return []

    def _rows_above(self, row: int) -> Iterator[int]:
        """Yield the rows just above one, and then the first rows of a long list that it is in."""
        end = max(row - _ROWS_SEARCHED_ABOVE, 1)
        yield from range(row - 1, end - 1, -1)
        if begun := bisect_right(self._first_rows, row):
            first = self._first_rows[begun - 1]
            yield from reversed(range(first, min(first + _ROWS_SEARCHED_AT_THE_TOP, end)))

    @cached_property
    def _first_rows(self) -> list[int]:
        """The rows that follow a missing one."""
        rows = self._sheet.grid.rows
        return sorted(each for each in rows if each - 1 not in rows)

    def _has_only_headings(self, row: int) -> bool:
        """Return whether a row has nothing but text, and years or dates that are in a series."""
        cells = self._row(row)

        def are_in_a_series(one: Cell, other: Cell | None) -> bool:
            if other and _is_year(one) and _is_year(other):
                return abs(int(one.text) - int(other.text)) == 1
            return bool(other and isinstance(one.value, date) and isinstance(other.value, date))

        def is_heading(cell: Cell) -> bool:
            span = self._span_of(cell)
            beside = self._at(row, span.left - 1), self._at(row, span.right + 1)
            is_merged_year = _is_year(cell) and span.left < span.right
            return _is_text(cell) or is_merged_year or any(are_in_a_series(cell, x) for x in beside)

        return all(map(is_heading, cells.values()))

    def _is_title(self, cell: Cell) -> bool:
        """Return whether a cell is merged over the rows' labels too, and so heads no column."""
        span = self._span_of(cell)
        return span.left == 1 and span.right > 1

    def _span_of(self, cell: Cell) -> Area:
        return self._merges.at(cell.row, cell.column) or Area.of_cell(cell.row, cell.column)

    def _at(self, row: int, column: int) -> Cell | None:
        """Return the cell whose value a reader sees at a place, which may be a merged one."""
        if merge := self._merges.at(row, column):
            return self._row(merge.top).get(merge.left)
        return self._row(row).get(column)

    def _read_row(self, row: int) -> dict[int, Cell]:
        return {
            each.column: each
            for each in self._sheet.cells([row])
            if each.value is not None and each.text.strip() and not self._sheet.concealment(each)
        }

    def _text(self, cell: Cell) -> str:
        return displayed_cell(self._book, cell, self._book.number_format(cell.style))


def _is_text(cell: Cell | None) -> bool:
    """Return whether a cell has words. A dash or a currency's sign labels nothing."""
    if cell is None or cell.is_error:
        return False
    return isinstance(cell.value, str) and bool(_WORD.search(cell.value))


def _is_year(cell: Cell) -> bool:
    return type(cell.value) is int and cell.value in _YEARS


def _shortened(text: str) -> str:
    text = " ".join(text.split()).rstrip(" :=")
    return text if len(text) <= _LONGEST_PART else f"{text[:_LONGEST_PART].rstrip()}…"
