"""Which formulas are in a range, and which read it. Those that were filled down count as one."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.workbook.area_index import AreaIndex
from functions.documents.workbook.areas import LAST_ROW, Area, Cells
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.dependencies import Dependencies
from functions.documents.workbook.formulas.inputs import Input
from functions.documents.workbook.formulas.shifting import shifted


class Run(NamedTuple):
    """Some consecutive formulas of a block."""

    block: Block
    top: int
    bottom: int

    @classmethod
    def whole(cls, block: Block) -> "Run":
        return cls(block, block.top, block.bottom)

    @property
    def cells(self) -> Cells:
        """The cells that hold their results."""
        block = self.block
        own = Area(self.top, block.column, self.bottom, block.column)
        return Cells(block.sheet, block.fills or own)

    def read_through(self, input: Input) -> Cells:
        """Return all that these formulas read, given one range of the block's first."""
        first, last = (input.filled_down(row - self.block.top) for row in (self.top, self.bottom))
        return Cells(input.sheet, first.joined(min(last.bottom, LAST_ROW), last.right))


class FormulaGraph:
    """A workbook's formulas, and the cells that they name. Get it with `package.view`."""

    def __init__(self, package: Package) -> None:
        self.book = package.view(Book)
        self.dependencies = Dependencies(self.book)
        self.blocks = self.dependencies.blocks
        self._rows_read = cache(self._merged_rows_read)

    def cells_read_by(self, formula: str, sheet: str, row: int | None = None) -> list[Cells]:
        """Return the ranges that any formula names, directly or through names and tables."""
        reading = self.dependencies.inputs.reading_of(formula, sheet, row)
        return [Cells(each.sheet, each.area) for each in reading.ranges]

    def read_by(self, run: Run) -> list[Cells]:
        """Return the ranges that some formulas name."""
        return [run.read_through(each) for each in dict.fromkeys(self.blocks[run.block].ranges)]

    def block_at(self, sheet: str, row: int, column: int) -> Block | None:
        """Return the block that gives a cell its result, even if that is spilled."""
        own = self.dependencies.block_at((sheet, row, column))
        return own or next(iter(self._formulas[sheet].at(row, column)), None)

    def formulas_in(self, cells: Cells) -> Iterator[Run]:
        """Yield the formulas that have their results in a range."""
        area = cells.area
        for block in self._formulas[cells.sheet].overlapping(area):
            part = Run(block, max(block.top, area.top), min(block.bottom, area.bottom))
            yield Run.whole(block) if block.fills else part

    def readers_of(self, cells: Cells) -> Iterator[Run]:
        """Yield the formulas that name any cell of a range."""
        for block, input in self._readers[cells.sheet].overlapping(cells.area):
            if (run := _run_reading(block, input, cells.area)).top <= run.bottom:
                yield run

    def is_read(self, sheet: str, row: int, column: int) -> bool:
        """Return whether any formula names a cell."""
        return bisect_right(self._rows_read(sheet, column), row) % 2 == 1

    def _merged_rows_read(self, sheet: str, column: int) -> list[int]:
        """Return the first row of each span that is read, and the first after it, in turn."""
        areas = (x for x, _ in self._readers[sheet].entries if x.left <= column <= x.right)
        edges: list[int] = []
        for top, bottom in sorted((x.top, x.bottom) for x in areas):
            if edges and top <= edges[-1]:
                edges[-1] = max(edges[-1], bottom + 1)
            else:
                edges += [top, bottom + 1]
        return edges

    @cached_property
    def _formulas(self) -> dict[str, AreaIndex[Block]]:
        entries = defaultdict(list)
        for block in self.blocks:
            entries[block.sheet].append((Run.whole(block).cells.area, block))
        return {sheet: AreaIndex(entries[sheet]) for sheet in self.book.sheets}

    @cached_property
    def _readers(self) -> dict[str, AreaIndex[tuple[Block, Input]]]:
        entries = defaultdict(list)
        for block, reading in self.blocks.items():
            for each in dict.fromkeys(reading.ranges):
                area = Run.whole(block).read_through(each).area
                entries[each.sheet].append((area, (block, each)))
        return {sheet: AreaIndex(entries[sheet]) for sheet in self.book.sheets}


def _run_reading(block: Block, input: Input, area: Area) -> Run:
    """Return the formulas of a block whose input reaches some rows. The run may be empty."""
    ends = (input.area.top, input.top_moves), (input.area.bottom, input.bottom_moves)
    moving = [row for row, moves in ends if moves]
    fixed = [row for row, moves in ends if not moves]
    top, bottom = block.top, block.bottom
    if moving and all(row < area.top for row in fixed):
        top = max(top, block.top + area.top - max(moving))
    if moving and all(row > area.bottom for row in fixed):
        bottom = min(bottom, block.top + area.bottom - min(moving))
    return Run(block, top, bottom)


@dataclass(eq=False)
class Group:
    """Formulas in adjacent cells that are copies of one another."""

    cells: Cells
    blocks: list[Block]


def groups_of(runs: list[Run]) -> list[Group]:
    """Join the runs that were filled to the right. The groups are in the order of the runs."""
    group_of: dict[Run, Group] = {}
    at_left: dict[Hashable, Group] = {}
    for run in sorted(runs, key=lambda each: each.block.column):
        block, rows = run.block, (run.block.sheet, run.top, run.bottom)
        group = at_left.get((rows, block.column - 1))
        if group and _is_copy(group.blocks[-1], block):
            group.cells = Cells(block.sheet, group.cells.area.joined(run.top, block.column))
            group.blocks.append(block)
        else:
            group = Group(run.cells, [block])
        group_of[run] = at_left[rows, block.column] = group
    return list(dict.fromkeys(group_of[each] for each in runs))


def _is_copy(left: Block, right: Block) -> bool:
    if left.fills or right.fills:
        return False
    return shifted(left.formula, right.top - left.top, 1) == right.formula
