"""Gives the engine a long column of like formulas as one array formula.

Loading is most of its work, and takes as long for that one formula as for any of its copies.
"""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.respelling import Spelling
from functions.documents.workbook.calculation.table_ranges import TableRanges
from functions.documents.workbook.formulas.blocks import Block, blocks_of
from functions.documents.workbook.formulas.references import name_of, reference_of
from functions.documents.workbook.formulas.tokens import Kind, Token, function_name, tokenize
from functions.documents.workbook.formulas.vocabulary import Vocabulary

_LEAST_ROWS = 500
_OF_ONE_VALUE = {
    *("ABS", "EXP", "INT", "LN", "MOD", "POWER", "ROUND", "ROUNDDOWN", "ROUNDUP", "SQRT"),
    *("IF", "IFERROR"),
}
"""Functions that give for an array just what they give for each of its values."""
_HARMLESS = {Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN, Kind.OPEN, Kind.CLOSE, Kind.COMMA, Kind.SPACE}


class LongColumn(NamedTuple):
    """A block in which each formula reads only fixed cells, and others of its own row."""

    block: Block
    formula: str
    """The array formula that gives all its results."""
    inputs: set[int]
    """The columns that it reads row by row."""

    def involves(self, place: Place) -> bool:
        """Return whether a cell is one of its own, or one that it reads in its rows."""
        (sheet, row, column), block = place, self.block
        is_beside = sheet == block.sheet and block.top <= row <= block.bottom
        return is_beside and (column == block.column or column in self.inputs)

    def spellings(self) -> dict[Place, Spelling | None]:
        block, (first, *others) = self.block, self.block.places
        area = Area(block.top, block.column, block.bottom, block.column)
        return {first: Spelling(self.formula, area), **dict.fromkeys(others)}


def long_columns(book: Book, ranges: TableRanges) -> Iterator[LongColumn]:
    """Yield the blocks that can be calculated as arrays."""
    for sheet in book.sheets:
        blocks = blocks_of(book, sheet) if len(book.grid(sheet).rows) >= _LEAST_ROWS else []
        if all(block.is_plain for block in blocks):
            long = (block for block in blocks if block.bottom - block.top >= _LEAST_ROWS)
            found = [column for block in long if (column := _as_array(book, ranges, block))]
            yield from _independent(found, blocks)


def _independent(waiting: list[LongColumn], blocks: list[Block]) -> Iterator[LongColumn]:
    """Yield the columns that read only constants and other such columns.

    Any other formula might read an earlier row of the array, which would then depend on itself.
    """
    done: set[Block] = set()

    def is_ready(column: LongColumn) -> bool:
        top, bottom = column.block.top, column.block.bottom
        read = (
            x for x in blocks if x.column in column.inputs and x.top <= bottom and top <= x.bottom
        )
        return all(x in done and x.top <= top and bottom <= x.bottom for x in read)

    while ready := [x for x in waiting if x.block not in done and is_ready(x)]:
        done.update(column.block for column in ready)
        yield from ready


def _as_array(book: Book, ranges: TableRanges, block: Block) -> LongColumn | None:
    first, last = ((block.sheet, row, block.column) for row in (block.top, block.bottom))
    if "#VALUE!" in ranges.in_formula(block.formula, last):  # It goes on below its table.
        return None
    pieces, inputs = [], set()
    for token in tokenize(ranges.in_formula(block.formula, first)):
        if column := _column_in_row(token, block.top):
            inputs.add(column)
            pieces.append(str(Area(block.top, column, block.bottom, column)))
        elif _is_same_in_each_row(token, book, block.sheet):
            pieces.append(token.text)
        else:
            return None
    return LongColumn(block, "".join(pieces), inputs) if inputs else None


def _column_in_row(token: Token, row: int) -> int | None:
    """Return the column of a relative reference to one cell in the formula's own row."""
    if token.kind is not Kind.REFERENCE or "!" in token.text:
        return None
    first, last, _ = reference_of(token)
    return first.column if not last and first.row == row and not first.is_row_absolute else None


def _is_same_in_each_row(token: Token, book: Book, sheet: str) -> bool:
    """Return whether a token is one fixed value, or works on each value of an array in turn."""
    match token.kind:
        case Kind.FUNCTION:
            return function_name(token) + "(" == token.text and token.text[:-1] in _OF_ONE_VALUE
        case Kind.OPERATOR:
            return token.text not in ":@#"
        case Kind.NAME:
            name = book.package.view(Vocabulary).definition(name_of(token), sheet)
            tokens = tokenize(name.formula) if name else []
            return len(tokens) == 1 and (tokens[0].kind is Kind.NUMBER or _is_fixed_cell(tokens[0]))
    return token.kind in _HARMLESS or _is_fixed_cell(token)


def _is_fixed_cell(token: Token) -> bool:
    if token.kind is not Kind.REFERENCE:
        return False
    first, last, scope = reference_of(token)
    return first.is_row_absolute and not (last or scope.last_sheet or scope.is_external)
