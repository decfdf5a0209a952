"""Finds a sheet's formulas quickly, and groups those that were filled down into blocks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from functions.documents.workbook.areas import LAST_ROW, Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.shifting import filled_down
from functions.documents.workbook.places import places_in

_WITHOUT_DIGITS = dict.fromkeys(b"0123456789")


class FormulaKind(Enum):
    PLAIN = auto()
    ARRAY = auto()
    """It fills a range of a fixed size."""
    DYNAMIC_ARRAY = auto()
    """Its result decides how many cells it fills."""
    DATA_TABLE = auto()


_KINDS = {
    ("array", False): FormulaKind.ARRAY,
    ("array", True): FormulaKind.DYNAMIC_ARRAY,
    ("dataTable", False): FormulaKind.DATA_TABLE,
}
"""The kinds that are not plain, by the type of the `f` element and whether its cell has `cm`."""


@dataclass(eq=False)
class Block:
    """Cells in one column, each of which has the first one's formula as filling down leaves it."""

    sheet: str
    column: int
    top: int
    bottom: int
    formula: str
    """That of the first cell, without its `=`."""
    fills: Area | None = None
    """The cells that get their values from it, if it is an array or a data table of several."""
    kind: FormulaKind = FormulaKind.PLAIN

    @property
    def is_data_table(self) -> bool:
        return self.kind is FormulaKind.DATA_TABLE

    @property
    def is_dynamic(self) -> bool:
        return self.kind is FormulaKind.DYNAMIC_ARRAY

    @property
    def is_plain(self) -> bool:
        return self.kind is FormulaKind.PLAIN

    @property
    def area(self) -> Area:
        """The range that holds its formulas."""
        return Area(self.top, self.column, self.bottom, self.column)

    @property
    def places(self) -> list[Place]:
        """The cells that hold its formulas."""
        return [(self.sheet, row, self.column) for row in range(self.top, self.bottom + 1)]

    def continues_as(self, formula: str) -> bool:
        """Return whether the cell below the block would have this formula, if it was filled."""
        if self.top == self.bottom and _without_digits(formula) != _without_digits(self.formula):
            return False
        return formula == self._filled_down(self.bottom + 1 - self.top)

    @cached_property
    def _filled_down(self) -> Callable[[int], str]:
        return filled_down(self.formula)


def blocks_of(book: Book, sheet: str, rows: Iterable[int] | None = None) -> list[Block]:
    """Return blocks that hold each of a sheet's formulas once, or each of those in some rows."""
    grid = book.grid(sheet)
    blocks: list[Block] = []
    latest: dict[int, tuple[Block, str | None]] = {}  # By column, with the id that it shares.
    for row, column, attributes, text, has_metadata in grid.formulas(rows):
        type = attributes.get("t", "")
        id = attributes.get("si") if type == "shared" else None
        kind = _KINDS.get((type, has_metadata), FormulaKind.PLAIN)
        above, id_above = latest.get(column, (None, None))
        if above and (above.bottom != row - 1 or above.kind is not kind):
            above = None
        if id is not None and not text:
            if above and id == id_above:
                above.bottom = row
                continue
            text = book.shared_formula(sheet, id, row, column)
        if kind is not FormulaKind.PLAIN and (ref := attributes.get("ref")):
            area = grid.area(ref)
            if kind is FormulaKind.DATA_TABLE or area != Area.of_cell(row, column):
                blocks.append(Block(sheet, column, row, row, text, area, kind))
                continue
        if above and above.continues_as(text):
            above.bottom = row
        else:
            blocks.append(above := Block(sheet, column, row, row, text, None, kind))
        latest[column] = above, id
    return blocks


def all_blocks(book: Book) -> Iterator[Block]:
    """Yield the blocks of every sheet."""
    for sheet in book.sheets:
        yield from blocks_of(book, sheet)


def places_filled_by(book: Book, block: Block) -> list[Place]:
    """Return the cells that get their values from a block."""
    sheet, area = block.sheet, block.fills
    if area is None:
        return block.places
    if area.size <= LAST_ROW:
        return places_in(sheet, area)
    grid = book.grid(sheet)  # Of a range that is too large to list, take the cells that exist.
    return [(sheet, r, c) for r, c, _ in grid.cells(grid.rows) if area.holds(r, c)]


def _without_digits(formula: str) -> str:
    return formula.translate(_WITHOUT_DIGITS)
