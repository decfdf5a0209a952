"""Which results an edit can affect. When in doubt, one counts as affected.

Formulas that were filled down are indexed as one block, and each formula is visited at most once,
so the time is about linear in their number even if each reads all the rows above it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from functions.documents.workbook.areas import LAST_COLUMN, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import Block, blocks_of
from functions.documents.workbook.formulas.inputs import Input, Inputs


class _Reader(NamedTuple):
    """One input of a block, with the first and last row that any of the block's cells reads."""

    top: int
    bottom: int
    block: Block
    input: Input

    def rows_reading(self, row: int) -> tuple[int, int]:
        """Return the first and last row of the block whose input holds a row."""
        block, (_, area, top_moves, bottom_moves, _) = self.block, self.input
        first, last = block.top, block.bottom
        if top_moves and bottom_moves:
            return max(first, first + row - area.bottom), min(last, first + row - area.top)
        if top_moves or bottom_moves:
            fixed, moving = (area.bottom, area.top) if top_moves else (area.top, area.bottom)
            if row > fixed:
                return max(first, first + row - moving), last
            if row < fixed:
                return first, min(last, first + row - moving)
        return first, last


# Rows and columns are cut into aligned spans of 2**shift, each of which is known by `n >> shift`.
_Columns: TypeAlias = tuple[str, int, int]
"""A sheet, and the shift and key of a span of its columns."""
_ByRows: TypeAlias = dict[int, dict[int, list[_Reader]]]
"""Readers by the shift and key of a span of rows."""


class Dependencies:
    """An index of what a workbook's formulas read, as they were when it was made."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.inputs = Inputs(book)
        self.unpredictable: list[Block] = []
        """The formulas that any change may affect."""
        self.readers_of_table: dict[str, list[Block]] = defaultdict(list)
        self.chains: set[Block] = set()
        """The blocks in which each cell reads the one above it, as a running balance does."""
        self._index: dict[_Columns, _ByRows] = {}
        for sheet in book.sheets:
            for block in blocks_of(book, sheet):
                self._add(block)

    def affected_by(self, changed: Iterable[Place]) -> set[Place]:
        """Return the formulas whose results may differ, with all the cells that an array fills."""
        return set(Propagation(self).follow(changed))

    def readers_of_column(self, sheet: str, column: int) -> Iterator[_ByRows]:
        for shift in range(LAST_COLUMN.bit_length()):
            if found := self._index.get((sheet, shift, (column - 1) >> shift)):
                yield found

    def _add(self, block: Block) -> None:
        inputs = self.inputs.of(block.formula, block.sheet, block.top)
        if inputs is None or block.is_data_table:
            self.unpredictable.append(block)
            return
        length = block.bottom - block.top
        for each in set(inputs):
            if each.table:
                self.readers_of_table[each.table].append(block)
            top, left, bottom, right = each.area
            is_sliding = each.top_moves and each.bottom_moves and each.sheet == block.sheet
            if is_sliding and each.area.holds(block.top - 1, block.column):
                self.chains.add(block)
            if each.top_moves or each.bottom_moves:
                bottom = max(bottom, (bottom if each.bottom_moves else top) + length)
            reader = _Reader(top, bottom, block, each)
            # The rows lie in two neighbouring spans of this size, and reach the border of the two.
            shift = max((top ^ bottom).bit_length() - 1, 0)
            for span in _aligned_spans(left - 1, right):
                by_key = self._index.setdefault((each.sheet, *span), {}).setdefault(shift, {})
                for key in {top >> shift, bottom >> shift}:
                    by_key.setdefault(key, []).append(reader)


class Propagation:
    """Follows changes through the formulas. Over all its calls, it reports each formula once."""

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._unvisited: dict[Block, _Unvisited] = {}
        self._spans: dict[tuple[str, int], list[tuple[int, dict[int, list[_Reader]]]]] = {}
        self._waiting: dict[int, list[_Reader]] = {}
        self._has_started = False

    def follow(self, changed: Iterable[Place], grown_tables: Iterable[str] = ()) -> list[Place]:
        """Return the results that these cells and tables affect, and no earlier change did."""
        pending = list(changed)
        blocks = [x for name in grown_tables for x in self._dependencies.readers_of_table[name]]
        if (pending or blocks) and not self._has_started:
            blocks += self._dependencies.unpredictable
            self._has_started = True
        affected = [x for block in blocks for x in self._visit(block, block.top, block.bottom)]
        pending += affected
        while pending:
            sheet, row, column = pending.pop()
            for shift, by_key in self._spans_of(sheet, column):
                readers = by_key.get(key := row >> shift)
                if readers and (waiting := self._waiting_of(readers, key)):
                    found = self._follow_row(row, waiting)
                    affected += found
                    pending += found
        return affected

    def _spans_of(self, sheet: str, column: int) -> list[tuple[int, dict[int, list[_Reader]]]]:
        if (spans := self._spans.get((sheet, column))) is None:
            found = self._dependencies.readers_of_column(sheet, column)
            spans = self._spans[sheet, column] = [x for by_rows in found for x in by_rows.items()]
        return spans

    def _waiting_of(self, readers: list[_Reader], key: int) -> list[_Reader]:
        """Return a span's readers that may have unvisited cells, with those of most rows last."""
        if (waiting := self._waiting.get(id(readers))) is None:
            is_lower_span = key % 2 == 1
            waiting = sorted(readers, key=lambda x: x.bottom if is_lower_span else -x.top)
            self._waiting[id(readers)] = waiting
        return waiting

    def _follow_row(self, row: int, waiting: list[_Reader]) -> list[Place]:
        """Visit the cells that read a row, and drop each reader whose block is then finished."""
        found, unfinished = [], []
        while waiting and waiting[-1].top <= row <= waiting[-1].bottom:
            reader = waiting.pop()
            found += self._visit(reader.block, *reader.rows_reading(row))
            if self._unvisited[reader.block].count:
                unfinished.append(reader)
        waiting += reversed(unfinished)
        return found

    def _visit(self, block: Block, first: int, last: int) -> list[Place]:
        if (unvisited := self._unvisited.get(block)) is None:
            unvisited = self._unvisited[block] = _Unvisited(block.bottom - block.top + 1)
        if first <= last and block in self._dependencies.chains:
            last = block.bottom
        rows = unvisited.take(first, last)
        if rows and (area := block.fills):
            grid = self._dependencies.book.grid(block.sheet)
            numbers = area.rows if len(area.rows) < len(grid.rows) else grid.rows
            return [(block.sheet, r, c) for r, c, _ in grid.cells(numbers) if area.holds(r, c)]
        return [(block.sheet, row, block.column) for row in rows]


class _Unvisited:
    """The rows of a block that have not been visited. Visited ones are skipped in long jumps."""

    __slots__ = ("_jumps", "count")

    def __init__(self, count: int) -> None:
        self.count = count
        self._jumps: dict[int, int] = {}

    def take(self, first: int, last: int) -> list[int]:
        """Return the unvisited rows from `first` to `last`, which then count as visited."""
        jumps, passed, taken = self._jumps, [], []
        row = first
        while row <= last:
            passed.append(row)
            if row in jumps:
                row = jumps[row]
            else:
                taken.append(row)
                row += 1
        for each in passed:
            jumps[each] = row
        self.count -= len(taken)
        return taken


def _aligned_spans(start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Yield the shift and key of the fewest aligned spans that make up `range(start, stop)`."""
    shift = 0
    while start < stop:
        if start % 2:
            yield shift, start
            start += 1
        if stop % 2:
            yield shift, stop - 1
        start, stop, shift = start // 2, stop // 2, shift + 1
