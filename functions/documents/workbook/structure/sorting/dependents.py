"""Finds the formulas that a sort makes read other values."""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.workbook.areas import bounds_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import Block, all_blocks
from functions.documents.workbook.formulas.inputs import Input, Inputs, Reading
from functions.documents.workbook.formulas.intersections import intersections_in
from functions.documents.workbook.formulas.structured import THIS_ROW
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.formulas.vocabulary import Vocabulary
from functions.documents.workbook.structure.formula_sets import FormulaSet
from functions.documents.workbook.structure.sorting.ranges import SortRange

_IN_ANY_ORDER = {"SUM", "SUBTOTAL", "COUNT", "COUNTA", "AVERAGE", "MIN", "MAX"}


class _Reader(NamedTuple):
    block: Block
    reading: Reading
    is_sorted: bool


class Dependents:
    """A workbook's formulas before a sort, by what the sort does to them."""

    def __init__(self, book: Book, target: SortRange) -> None:
        self._target, inputs = target, Inputs(book)
        self._vocabulary = book.package.view(Vocabulary)
        self._all = [
            _Reader(
                block,
                inputs.reading_of(block.formula, block.sheet, block.top),
                is_sorted=block.sheet == target.sheet and block.area.overlaps(target.area),
            )
            for block in all_blocks(book)
        ]
        self.on_the_sheet = [x.block for x in self._all if x.block.sheet == target.sheet]
        """All the formulas on the sheet that is sorted."""
        self.affected = FormulaSet([x.block for x in self._all if self._may_change(x)], [])
        """Those whose results may change. Others keep theirs, and so may need no calculation."""

    def notes(self) -> Iterator[str]:
        """Yield notes on the formulas that are tied to the present order of the rows."""
        if copied := [x.block for x in self._all if x.is_sorted and _reads_another_row(x)]:
            yield (
                f"The formulas that were at {FormulaSet(copied, [])} read other "
                "rows than their own. They changed as if they were copied, as in Excel, so they "
                "now read other cells."
            )
        others = (x for x in self._all if not (x.is_sorted and _reads_another_row(x)))
        if picking := [each.block for each in others if self._picks_rows(each)]:
            yield (
                f"The formulas at {FormulaSet(picking, [])} read particular rows of "
                f"{self._target}. As in Excel, they still read those places, which now hold other "
                "values."
            )

    def _may_change(self, reader: _Reader) -> bool:
        block, reading, is_sorted = reader
        is_data_table = block.is_data_table and block.sheet == self._target.sheet
        if is_data_table or self._target.sheet in reading.whole_sheets:
            return True
        if is_sorted:
            if not block.area.within(self._target.area) or self._intersects(block):
                return True
            return not all(self._is_kept(block, each) for each in reading.inputs)
        sorted_inputs = [each for each in reading.inputs if self._is_sorted(block, each)]
        if _is_simple_total(reader) and all(map(self._has_every_row, sorted_inputs)):
            return False
        return bool(sorted_inputs)

    def _intersects(self, block: Block) -> bool:
        """Return whether a formula takes, of some range, the cell in its own row."""
        found = intersections_in(block.formula, self._vocabulary, block.sheet)
        return block.is_plain and bool(found.implicit)

    def _is_kept(self, block: Block, read: Input) -> bool:
        """Return whether a sorted formula finds the same values in a range from any row."""
        if read.sheet != block.sheet:
            return THIS_ROW not in block.formula
        if _is_own_row(block, read):
            return all(x in self._target.area.columns for x in (read.area.left, read.area.right))
        return not (read.top_moves or read.bottom_moves or self._is_sorted(block, read))

    def _picks_rows(self, reader: _Reader) -> bool:
        """Return whether a formula reads some of the sorted rows but not all, or just its own."""
        return any(
            self._is_sorted(reader.block, each)
            and not (self._has_every_row(each) or _is_own_row(reader.block, each))
            for each in reader.reading.ranges
        )

    def _is_sorted(self, block: Block, read: Input) -> bool:
        """Return whether any formula of a block reads a sorted cell through this range."""
        area = bounds_of([read.area, read.filled_down(block.bottom - block.top)])
        return read.sheet == self._target.sheet and area.overlaps(self._target.area)

    def _has_every_row(self, read: Input) -> bool:
        return (
            read.area.top <= self._target.area.top and self._target.area.bottom <= read.area.bottom
        )


def _is_own_row(block: Block, read: Input) -> bool:
    is_relative = read.top_moves and read.bottom_moves
    return (
        read.sheet == block.sheet and is_relative and read.area.top == read.area.bottom == block.top
    )


def _reads_another_row(reader: _Reader) -> bool:
    """Return whether a formula has a relative reference to another row of its sheet."""
    block = reader.block
    return any(
        moves and row != block.top
        for sheet, area, top_moves, bottom_moves, _ in reader.reading.ranges
        if sheet == block.sheet
        for row, moves in ((area.top, top_moves), (area.bottom, bottom_moves))
    )


def _is_simple_total(reader: _Reader) -> bool:
    """Return whether a formula is just one call such as `SUM(B2:B9)`, which ignores order."""
    block, reading, _ = reader
    kinds = [each.kind for each in tokenize(block.formula)]
    is_one_call = kinds.count(Kind.FUNCTION) == 1 and not {Kind.OPERATOR, Kind.NAME} & set(kinds)
    return block.top == block.bottom and is_one_call and reading.functions <= _IN_ANY_ORDER
