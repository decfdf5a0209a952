"""The cells that a formula reads, through references, tables and defined names."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.formulas.references import (
    Name,
    Reference,
    Scope,
    name_of,
    reference_of,
)
from functions.documents.workbook.formulas.structured import (
    ALL,
    DATA,
    HEADERS,
    THIS_ROW,
    TOTALS,
    TableReference,
    table_reference_of,
)
from functions.documents.workbook.formulas.tokens import Kind, Token, function_name, tokenize
from functions.documents.workbook.tables import Table

_UNPREDICTABLE = {"INDIRECT", "OFFSET", "CELL", "GETPIVOTDATA", "EVALUATE"}
_STRETCHING = {"SUMIF", "AVERAGEIF"}


class Input(NamedTuple):
    """A range that a formula reads."""

    sheet: str
    area: Area
    top_moves: bool = False
    """Whether its first row moves down when the formula is filled down."""
    bottom_moves: bool = False
    table: str | None = None
    """The table whose growth makes this range grow."""


class _Unpredictable(Exception):
    """What a formula reads cannot be told from its text."""


class Inputs:
    """Resolves the references in a workbook's formulas."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._names: dict[str, list[DefinedName]] = defaultdict(list)
        for each in book.names:
            self._names[each.name.casefold()].append(each)

    def of(self, formula: str, sheet: str, row: int | None = None) -> list[Input] | None:
        """Return what a formula on a sheet reads, or None if its text does not tell.

        When in doubt, the result holds more cells rather than fewer.
        """
        found: list[Input] = []
        pending, seen = [formula], set[DefinedName]()
        is_stretching = False
        try:
            while pending:
                tokens = tokenize(pending.pop())
                is_stretching = is_stretching or _may_stretch(tokens)
                is_in_a_name = bool(seen)
                for token in tokens:
                    found += self._direct(token, sheet, row, is_in_a_name)
                    if self._names and token.kind in (Kind.NAME, Kind.FUNCTION):
                        new = set(self._definitions(name_of(token), sheet)) - seen
                        seen |= new
                        pending += [each.formula for each in new]
        except _Unpredictable:
            return None
        return _stretched(found) if is_stretching and found else found

    def _direct(self, token: Token, sheet: str, row: int | None, is_in_a_name: bool) -> list[Input]:
        """Return what one token reads by itself."""
        if token.kind is Kind.REFERENCE:
            reference = reference_of(token)
            if is_in_a_name and _is_relative(reference):
                raise _Unpredictable
            return [_input(each, reference) for each in self._sheets(reference.scope, sheet)]
        if token.kind is Kind.TABLE:
            return list(self._in_tables(table_reference_of(token), sheet, row))
        if token.kind is Kind.NAME:
            return list(self._in_tables(TableReference(name_of(token).name, (), ()), sheet, row))
        if token.text == ":" or (
            token.kind is Kind.FUNCTION and function_name(token) in _UNPREDICTABLE
        ):
            raise _Unpredictable
        return []

    def _sheets(self, scope: Scope, own: str) -> list[str]:
        if scope.book not in (None, "0"):  # Link 0 is the workbook itself.
            return []
        first = self._book.find_sheet(scope.sheet or own)
        if scope.last_sheet is None:
            return [first] if first else []
        last, sheets = self._book.find_sheet(scope.last_sheet), self._book.sheets
        if first is None or last is None:
            raise _Unpredictable
        start, end = sorted((sheets.index(first), sheets.index(last)))
        return sheets[start : end + 1]

    def _definitions(self, name: Name, own: str) -> list[DefinedName]:
        every = self._names.get(name.name.casefold(), [])
        sheet = self._book.find_sheet(name.scope.sheet or own)
        return [each for each in every if each.sheet in (sheet, None)] or every

    def _in_tables(self, reference: TableReference, own: str, row: int | None) -> Iterator[Input]:
        """Yield the cells of a structured reference. With no table's name, try all on the sheet."""
        name = reference.table.casefold()
        for table in self._book.tables:
            if table.name.casefold() == name or (not name and table.sheet == own):
                area = _part_of(table, reference)
                if row and THIS_ROW in reference.items:
                    yield Input(table.sheet, area._replace(top=row, bottom=row), True, True)
                else:
                    yield Input(table.sheet, area, table=table.name)


def _input(sheet: str, reference: Reference) -> Input:
    corners = sorted((reference.first, reference.last or reference.first), key=lambda x: x.row or 0)
    top_moves, bottom_moves = (x.row is not None and not x.is_row_absolute for x in corners)
    return Input(sheet, reference.area, top_moves, bottom_moves)


def _is_relative(reference: Reference) -> bool:
    corners = (reference.first, reference.last or reference.first)
    return any(
        (x.row and not x.is_row_absolute) or (x.column and not x.is_column_absolute)
        for x in corners
    )


def _part_of(table: Table, reference: TableReference) -> Area:
    """Return the cells of a table that a structured reference selects."""
    whole, body = table.area, table.body
    ends = {
        ALL: (whole.top, whole.bottom),
        DATA: (body.top, body.bottom),
        THIS_ROW: (body.top, body.bottom),
        HEADERS: (whole.top, whole.top),
        TOTALS: (whole.bottom, whole.bottom),
    }
    rows = [row for item in reference.items or [DATA] for row in ends[item]]
    columns = [table.column_named(each) or 0 for each in reference.columns]
    if not columns or 0 in columns:
        columns = [whole.left, whole.right]
    return Area(min(rows), min(columns), max(rows), max(columns))


def _may_stretch(tokens: list[Token]) -> bool:
    """Return whether a SUMIF may read past its last range, which takes the size of its first."""
    for index, token in enumerate(tokens):
        if token.kind is Kind.FUNCTION and function_name(token) in _STRETCHING:
            arguments = _arguments(tokens[index + 1 :])
            if len(arguments) > 2:
                shape = _shape(arguments[0])
                if shape is None or shape != _shape(arguments[2]):
                    return True
    return False


def _arguments(tokens: list[Token]) -> list[list[Token]]:
    """Return the arguments of a call, given the tokens after its opening bracket."""
    arguments: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        if token.kind in (Kind.FUNCTION, Kind.OPEN, Kind.OPEN_ARRAY):
            depth += 1
        elif token.kind in (Kind.CLOSE, Kind.CLOSE_ARRAY):
            depth -= 1
        if depth < 0:
            break
        if depth == 0 and token.kind is Kind.COMMA:
            arguments.append([])
        elif token.kind is not Kind.SPACE:
            arguments[-1].append(token)
    return arguments


def _shape(argument: list[Token]) -> object:
    """Return a value that is equal for two ranges of one size, or None if the size is unknown."""
    if len(argument) == 1 and argument[0].kind is Kind.REFERENCE:
        _, area, *moves, _ = _input("", reference_of(argument[0]))
        return len(area.rows), len(area.columns), moves
    if len(argument) == 1 and argument[0].kind is Kind.TABLE:
        table, items, columns, _ = table_reference_of(argument[0])
        return (table, items) if len(columns) == 1 else None
    return None


def _stretched(inputs: list[Input]) -> list[Input]:
    """Return the inputs, each made as large as the largest can become."""
    grows = any(each.top_moves != each.bottom_moves for each in inputs)
    down = LAST_ROW if grows else max(each.area.bottom - each.area.top for each in inputs)
    across = max(each.area.right - each.area.left for each in inputs)

    def stretched(each: Input) -> Input:
        row, column = min(each.area.top + down, LAST_ROW), min(each.area.left + across, LAST_COLUMN)
        moves = each.top_moves or each.bottom_moves
        return each._replace(area=each.area.joined(row, column), bottom_moves=moves)

    return [*inputs, *map(stretched, inputs)]
