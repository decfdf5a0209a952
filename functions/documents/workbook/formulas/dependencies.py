"""Which results an edit can affect. When in doubt, one counts as affected.

Formulas that were filled down are indexed as one block, and each formula is visited at most once,
so the time is about linear in their number even if each reads all the rows above it.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from functions.documents.workbook.areas import LAST_COLUMN, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import (
    Block,
    all_blocks,
    blocks_of,
    places_filled_by,
)
from functions.documents.workbook.formulas.inputs import Input, Inputs, Reading
from functions.documents.workbook.places import rows_by_sheet

_BOTTOM = attrgetter("bottom")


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
    """An index of what a workbook's formulas read. `update` keeps it in step with edits."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.inputs = Inputs(book)
        self.blocks: dict[Block, Reading] = {}
        """Every block with all that it uses. `places_of` says which cells it still has."""
        self.readers_of_sheet: dict[str, list[Block]] = defaultdict(list)
        """The formulas that any change on a sheet may affect."""
        self.readers_of_table: dict[str, set[Block]] = defaultdict(set)
        self.readers: dict[_Columns, _ByRows] = {}
        self._by_column: dict[tuple[str, int], list[Block]] = defaultdict(list)
        self._rewritten: dict[Place, Block | None] = {}
        for block in all_blocks(book):
            self._by_column[block.sheet, block.column].append(block)
            self._add(block)

    def affected_by(self, changed: Iterable[Place]) -> set[Place]:
        """Return the formulas whose results may differ, with all the cells that an array fills."""
        return set(Propagation(self).follow(changed))

    def block_at(self, place: Place) -> Block | None:
        """Return the block that has a formula in this cell."""
        if place in self._rewritten:
            return self._rewritten[place]
        sheet, row, column = place
        blocks = self._by_column.get((sheet, column), ())
        index = bisect_left(blocks, row, key=_BOTTOM)
        return blocks[index] if index < len(blocks) and blocks[index].top <= row else None

    def places_of(self, block: Block, rows: Iterable[int] | None = None) -> list[Place]:
        """Return the cells that get their values from a block, or from some of its rows."""
        places = block.places if rows is None else [(block.sheet, x, block.column) for x in rows]
        if self._rewritten:
            places = [each for each in places if self._rewritten.get(each, block) is block]
        return places_filled_by(self.book, block) if places and block.fills else places

    def all_places(self) -> list[Place]:
        """Return every cell that gets its value from a formula."""
        return [place for block in self.blocks for place in self.places_of(block)]

    def places_where(self, test: Callable[[Block, Reading], object]) -> list[Place]:
        """Return the cells that get their values from the blocks that pass a test."""
        blocks = (block for block, reading in self.blocks.items() if test(block, reading))
        return [place for block in blocks for place in self.places_of(block)]

    def first_cells_of_spills(self) -> list[Place]:
        """Return the cells that hold the formula of a dynamic array."""
        dynamic = (block for block in self.blocks if block.is_dynamic)
        return [x for block in dynamic for x in block.places if self.block_at(x) is block]

    def update(self, written: Collection[Place], grown_tables: Iterable[str] = ()) -> None:
        """Take in these cells and tables as the workbook now has them."""
        for block in {x for name in grown_tables for x in self.readers_of_table[name]}:
            self._add(block)
        self._rewritten |= {place: None for place in written if self.block_at(place)}
        for sheet, rows in rows_by_sheet(written).items():
            for block in blocks_of(self.book, sheet, rows):
                if any(each in written for each in block.places):
                    self._rewritten |= dict.fromkeys(block.places, block)
                    self._add(block)

    def _add(self, block: Block) -> None:
        reading = self.blocks[block] = self.inputs.reading_of(block.formula, block.sheet, block.top)
        if block.is_data_table:
            reading.whole_sheets.update(self.book.sheets)
        for sheet in reading.whole_sheets:
            self.readers_of_sheet[sheet].append(block)
        length = block.bottom - block.top
        for each in set(reading.inputs):
            if each.table:
                self.readers_of_table[each.table].add(block)
            top, left, bottom, right = each.area
            if each.top_moves or each.bottom_moves:
                bottom = max(bottom, (bottom if each.bottom_moves else top) + length)
            reader = _Reader(top, bottom, block, each)
            # The rows lie in two neighbouring spans of this size, and reach the border of the two.
            shift = max((top ^ bottom).bit_length() - 1, 0)
            for span in _aligned_spans(left - 1, right):
                by_key = self.readers.setdefault((each.sheet, *span), {}).setdefault(shift, {})
                for key in {top >> shift, bottom >> shift}:
                    by_key.setdefault(key, []).append(reader)


class Propagation:
    """Follows changes through the formulas. Over all its calls, it reports each formula once."""

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._unvisited: dict[Block, _Unvisited] = {}
        self._waiting: dict[_Columns, _ByRows] = {}
        self._by_column: dict[tuple[str, int], list[tuple[int, dict[int, list[_Reader]]]]] = {}
        self._changed_sheets: set[str] = set()

    def follow(self, changed: Iterable[Place], grown_tables: Iterable[str] = ()) -> list[Place]:
        """Return the results that these cells and tables affect, and no earlier change did."""
        pending = list(changed)
        blocks = [x for name in grown_tables for x in self._dependencies.readers_of_table[name]]
        affected = self._visit_all(blocks)
        pending += affected
        while pending:
            sheet, row, column = pending.pop()
            if (spans := self._by_column.get((sheet, column))) is None:
                spans = self._by_column[sheet, column] = list(self._row_spans(sheet, column))
                found = self._follow_sheet(sheet)
                affected += found
                pending += found
            for shift, by_key in spans:
                if waiting := by_key.get(row >> shift):
                    found = self._follow_row(row, waiting)
                    affected += found
                    pending += found
        return affected

    def _row_spans(self, sheet: str, column: int) -> Iterator[tuple[int, dict[int, list[_Reader]]]]:
        """Yield the readers of a column that may have unvisited cells, by their spans of rows."""
        for shift in range(LAST_COLUMN.bit_length()):
            span = sheet, shift, (column - 1) >> shift
            if span not in self._waiting:
                self._waiting[span] = _ordered_copy(self._dependencies.readers.get(span, {}))
            yield from self._waiting[span].items()

    def _follow_sheet(self, sheet: str) -> list[Place]:
        """Visit the formulas that may read any cell of a sheet."""
        if sheet in self._changed_sheets:
            return []
        self._changed_sheets.add(sheet)
        return self._visit_all(self._dependencies.readers_of_sheet[sheet])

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
        rows = unvisited.take(first, last)
        return self._dependencies.places_of(block, rows)

    def _visit_all(self, blocks: Iterable[Block]) -> list[Place]:
        return [place for block in blocks for place in self._visit(block, block.top, block.bottom)]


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


def _ordered_copy(readers: _ByRows) -> _ByRows:
    """Return a copy in which the readers that reach furthest into each span of rows come last."""

    def ordered(key: int, each: list[_Reader]) -> list[_Reader]:
        is_lower_span = key % 2 == 1
        return sorted(each, key=lambda reader: reader.bottom if is_lower_span else -reader.top)

    return {
        shift: {key: ordered(key, each) for key, each in by_key.items()}
        for shift, by_key in readers.items()
    }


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
