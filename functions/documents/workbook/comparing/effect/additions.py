"""Finds the new rows or columns that continue the data of a range."""

from collections import defaultdict

from functions.documents.workbook.aligning.contents import Entry, SheetContent
from functions.documents.workbook.areas import Area, Cells
from functions.documents.workbook.comparing.cells.contents import ContentChanges
from functions.documents.workbook.comparing.cells.ranges import ROWS, Dimension
from functions.documents.workbook.comparing.sheet_pair import CellPair, SheetPair, bounds_of_cells
from functions.documents.workbook.formulas.graph import FormulaGraph

_MOST_BLANKS_BETWEEN = 2


class Additions:
    """The cells of a sheet that were filled or inserted. A line is a row or a column."""

    def __init__(self, sheet: SheetPair, changes: ContentChanges) -> None:
        self.sheet = sheet.name
        self.cells = [x for x in changes.edited if x.old.is_blank and not x.new.is_blank]
        self._book = sheet.alignment.new
        self._content = SheetContent(self._book, sheet.name, str)
        self._rows: dict[int, dict[int, CellPair]] = defaultdict(dict)
        self._columns: dict[int, dict[int, CellPair]] = defaultdict(dict)
        for each in self.cells:
            self._rows[each.row][each.column] = self._columns[each.column][each.row] = each

    def next_to(self, area: Area, dimension: Dimension, total: Cells | None) -> Area | None:
        """Return the new cells that carry on from either end of a range, which `total` reads."""
        along, across = _sides(area, dimension)
        if self._new_in(dimension, along[0], across) and self._new_in(dimension, along[-1], across):
            return None  # The range was chosen for data that is new itself.
        for edge, step in (along[-1], 1), (along[0], -1):
            line = edge + step
            if step == 1 and total and total.sheet == self.sheet:
                line = self._after_blanks(dimension, line, across, total.area)
            found = []
            while cells := self._continuing(dimension, line, edge, area, total):
                found += cells
                line += step
            if found:
                return bounds_of_cells(found)
        return None

    def is_record_below(self, total: int) -> bool:
        """Return whether the row under a total is new, and is data like that of the row above it.

        It must have more values than the total's row has cells, unlike a rate or a remark.
        """
        if not (new := self._line(ROWS, total + 1)) or self._line(ROWS, total):
            return False
        self._content.read([total])
        in_total = [each for each in self._content.cells[total].values() if not each.is_blank]
        values = {column: cell for column, cell in new.items() if cell.new.formula is None}
        return len(values) > len(in_total) and all(
            _is_like(cell, self._entry_at(ROWS, total - 1, column), is_before=False)
            for column, cell in values.items()
        )

    def _after_blanks(self, dimension: Dimension, line: int, across: range, total: Area) -> int:
        """Return the first new line before a total if only blanks precede it, or else `line`."""
        of_total, _ = _sides(total, dimension)
        for number in range(line, min(line + _MOST_BLANKS_BETWEEN + 1, of_total.start)):
            if self._new_in(dimension, number, across):
                between = (
                    self._entry_at(dimension, each, across[0]) for each in range(line, number)
                )
                return number if all(each.is_blank for each in between) else line
        return line

    def _continuing(
        self, dimension: Dimension, line: int, edge: int, area: Area, total: Cells | None
    ) -> list[CellPair]:
        """Return a line's new cells that are data like those at the range's edge."""
        along, across = _sides(area, dimension)
        cells = self._new_in(dimension, line, across)
        if not cells or any(
            self._sums_up(x, dimension, along, total) for x in self._line(dimension, line).values()
        ):
            return []
        return [
            cell
            for position, cell in cells.items()
            if _is_like(cell, self._entry_at(dimension, edge, position), is_before=line < edge)
        ]

    def _sums_up(
        self, cell: CellPair, dimension: Dimension, along: range, total: Cells | None
    ) -> bool:
        """Return whether a new cell is a total of the lines before it, or is based on the total."""
        if cell.new.formula is None:
            return False
        graph = self._book.package.view(FormulaGraph)
        lines, positions = _sides(Area.of_cell(cell.row, cell.column), dimension)
        count = 0
        for each in graph.cells_read_by(cell.new.formula, self.sheet, cell.row):
            if total and each.sheet == total.sheet and each.area.overlaps(total.area):
                return True
            read, beside = _sides(each.area, dimension)
            if each.sheet == self.sheet and positions[0] in beside and lines[0] not in read:
                count += len(range(max(read.start, along.start), min(read.stop, along.stop)))
        return count >= min(len(along), 2)

    def _line(self, dimension: Dimension, line: int) -> dict[int, CellPair]:
        return (self._rows if dimension is ROWS else self._columns).get(line, {})

    def _new_in(self, dimension: Dimension, line: int, across: range) -> dict[int, CellPair]:
        return {at: cell for at, cell in self._line(dimension, line).items() if at in across}

    def _entry_at(self, dimension: Dimension, line: int, position: int) -> Entry:
        row, column = (line, position) if dimension is ROWS else (position, line)
        if row not in self._content.cells:
            self._content.read([row])
        return self._content.at(row, column)


def _sides(area: Area, dimension: Dimension) -> tuple[range, range]:
    """Return an area's lines, and the positions that it covers in each."""
    return (area.rows, area.columns) if dimension is ROWS else (area.columns, area.rows)


def _is_like(cell: CellPair, neighbour: Entry, *, is_before: bool) -> bool:
    """Return whether a new cell holds the same sort of data as one in the range."""
    is_text, is_inserted = isinstance(cell.new.value, str), cell.origin is None
    if neighbour.is_blank:
        return is_inserted and not is_text
    if is_text and is_before and not is_inserted:
        return False  # It is a heading.
    is_unknown = cell.new.value is None or neighbour.value is None
    return is_unknown or is_text == isinstance(neighbour.value, str)
