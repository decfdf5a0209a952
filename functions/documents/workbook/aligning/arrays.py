"""Tells which cells hold a result of an array formula, though they have no formula of their own."""

from bisect import bisect_right
from collections import defaultdict

from functions.documents.workbook.aligning.contents import SheetContent


class ArrayCells:
    """The cells of a sheet that its array formulas and data tables fill."""

    def __init__(self, sheet: SheetContent | None) -> None:
        self._rows_by_column: dict[int, list[tuple[int, int, str | None]]] = defaultdict(list)
        self._firsts: set[tuple[int, int]] = set()
        if sheet is None:
            return
        arrays = SheetContent(sheet.book, sheet.name, sheet.format_of)
        arrays.read(sheet.rows_matching(rb"a(?:rray|taTable)"))
        for number, row in arrays.cells.items():
            for column, entry in row.items():
                area = entry.array and entry.array.area
                if area and area.size > 1 and (area.top, area.left) == (number, column):
                    self._firsts.add((number, column))
                    for each in area.columns:
                        self._rows_by_column[each].append((area.top, area.bottom, entry.formula))

    def is_result(self, row: int, column: int) -> bool:
        """Return whether a formula in another cell fills this one."""
        is_near = column in self._rows_by_column
        return is_near and (row, column) not in self._firsts and bool(self.formula_at(row, column))

    def formula_at(self, row: int, column: int) -> str | None:
        """Return the formula that fills a cell, or None if none does."""
        spans = self._rows_by_column.get(column, [])
        begun = bisect_right(spans, row, key=lambda span: span[0])
        return spans[begun - 1][2] if begun and row <= spans[begun - 1][1] else None
