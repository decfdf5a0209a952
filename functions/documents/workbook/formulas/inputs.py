"""The cells that a formula reads, through references, tables and defined names."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, Place
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.formulas.references import (
    Name,
    Reference,
    Scope,
    name_of,
    reference_of,
    scope_of,
)
from functions.documents.workbook.formulas.structured import (
    THIS_ROW,
    TableReference,
    table_reference_of,
)
from functions.documents.workbook.formulas.tokens import Kind, Token, function_name, tokenize
from functions.documents.workbook.formulas.tree import Expression, nodes_in, parse

_READING_ANY_SHEET = {"INDIRECT", "EVALUATE"}
_MEASURING = {"ROW(", "ROWS(", "COLUMN(", "COLUMNS("}
_WITH_A_SCOPE = (Kind.REFERENCE, Kind.FUNCTION, Kind.NAME, Kind.TABLE)
_OF_ADD_INS = ("_xll.", "_xludf.")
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

    def filled_down(self, distance: int) -> Area:
        """Return the range that a copy of the formula reads, this many rows further down."""
        top, left, bottom, right = self.area
        rows = top + distance * self.top_moves, bottom + distance * self.bottom_moves
        return Area(min(rows), left, max(rows), right)


@dataclass(slots=True)
class Reading:
    """All that a formula uses, directly or through defined names."""

    ranges: list[Input] = field(default_factory=list)
    """The ranges that it names."""
    inputs: list[Input] = field(default_factory=list)
    """Those ranges, and the larger ones that SUMIF may read in their place."""
    whole_sheets: set[str] = field(default_factory=set)
    """The sheets of which it may read any cell, as OFFSET and INDIRECT can."""
    measured_sheets: set[str] = field(default_factory=set)
    """The sheets of the ranges whose position or size it takes, without reading them."""
    functions: set[str] = field(default_factory=set)
    """The functions that it calls, in capitals, apart from those that the workbook defines."""
    names: set[str] = field(default_factory=set)
    """The defined names and tables that it mentions, case-folded, even if they do not exist."""
    has_external_link: bool = False
    has_relative_name: bool = False
    """Whether it uses a defined name whose range depends on the cell that uses it."""
    joins_ranges: bool = False
    """Whether it has a range with a calculated end, such as `A1:INDEX(A:A,5)`."""

    @property
    def sheets(self) -> set[str]:
        """All the sheets that it refers to."""
        return self.whole_sheets.union(self.measured_sheets, (x.sheet for x in self.ranges))

    @property
    def is_stretching(self) -> bool:
        return len(self.inputs) > len(self.ranges)

    def holds(self, place: Place) -> bool:
        """Return whether the formula may read a cell."""
        sheet, row, column = place
        inputs = (each for each in self.inputs if each.sheet == sheet)
        return sheet in self.whole_sheets or any(each.area.holds(row, column) for each in inputs)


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
        reading = self.reading_of(formula, sheet, row)
        return None if reading.whole_sheets else reading.inputs

    def reading_of(self, formula: str, sheet: str, row: int | None = None) -> Reading:
        """Return all that a formula on a sheet uses."""
        reading = Reading()
        is_stretching = False
        for depth, tokens in enumerate(self._with_definitions(formula, sheet)):
            is_stretching = is_stretching or _may_stretch(tokens)
            for index, token in enumerate(tokens):
                if token.kind is Kind.OPERATOR:
                    reading.joins_ranges |= token.text == ":"
                elif _is_only_measured(tokens, index):
                    reading.measured_sheets.update(self._sheets(scope_of(token), sheet))
                elif token.kind in _WITH_A_SCOPE:
                    self._add(reading, token, sheet, row)
                    reading.has_relative_name |= depth > 0 and _is_relative(token)
        ranges = reading.ranges
        reading.inputs = _stretched(ranges) if is_stretching and ranges else ranges
        if reading.functions & _READING_ANY_SHEET:
            reading.whole_sheets.update(self._book.sheets)
        elif reading.joins_ranges or reading.has_relative_name or "OFFSET" in reading.functions:
            reading.whole_sheets.update({each.sheet for each in ranges} or [sheet])
        return reading

    def _with_definitions(self, formula: str, sheet: str) -> Iterator[list[Token]]:
        """Yield the tokens of a formula, and then those of each defined name that it leads to."""
        pending, seen = [formula], set[DefinedName]()
        while pending:
            yield (tokens := tokenize(pending.pop()))
            for token in tokens:
                if self._names and token.kind in (Kind.NAME, Kind.FUNCTION):
                    new = set(self._definitions(name_of(token), sheet)) - seen
                    seen |= new
                    pending += [each.formula for each in new]

    def _add(self, reading: Reading, token: Token, sheet: str, row: int | None) -> None:
        """Record what one token uses by itself."""
        if "!" in token.text and self._is_elsewhere(scope_of(token)):
            reading.has_external_link = True
        elif token.kind is Kind.REFERENCE:
            reference = reference_of(token)
            reading.ranges += [_input(x, reference) for x in self._sheets(reference.scope, sheet)]
        elif token.kind is Kind.FUNCTION:
            name = name_of(token).name.casefold()
            reading.names.add(name)
            if name.startswith(_OF_ADD_INS):
                reading.functions.add(name.upper())
            elif not name.startswith("_xlpm.") and name not in self._names:
                reading.functions.add(function_name(token))
        else:
            part = _as_table_reference(token)
            reading.names.add(part.table.casefold())
            reading.ranges += self._in_tables(part, sheet, row)

    def _is_elsewhere(self, scope: Scope) -> bool:
        """Return whether a scope is in another workbook, as `[1]Rates` and `Rates.xlsx` are."""
        if scope.book is not None:
            return scope.book != "0"  # That is this workbook.
        name = scope.sheet or ""
        return ".xl" in name.lower() and self._book.find_sheet(name) is None

    def _sheets(self, scope: Scope, own: str) -> list[str]:
        first = self._book.find_sheet(scope.sheet or own)
        if scope.last_sheet is None:
            return [first] if first else []
        last, sheets = self._book.find_sheet(scope.last_sheet), self._book.sheets
        if first is None or last is None:
            return sheets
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
                area = reference.area_in(table) or table.area
                if row and THIS_ROW in reference.items:
                    yield Input(table.sheet, area._replace(top=row, bottom=row), True, True)
                else:
                    yield Input(table.sheet, area, table=table.name)


def _input(sheet: str, reference: Reference) -> Input:
    corners = sorted((reference.first, reference.last or reference.first), key=lambda x: x.row or 0)
    top_moves, bottom_moves = (x.row is not None and not x.is_row_absolute for x in corners)
    return Input(sheet, reference.area, top_moves, bottom_moves)


def _as_table_reference(token: Token) -> TableReference:
    """Return a structured reference. A bare name may be a table's, and then means all its data."""
    if token.kind is Kind.NAME:
        return TableReference(name_of(token).name, (), ())
    return table_reference_of(token)


def _is_relative(token: Token) -> bool:
    if token.kind is not Kind.REFERENCE:
        return False
    first, last, _ = reference_of(token)
    return any(
        (x.row and not x.is_row_absolute) or (x.column and not x.is_column_absolute)
        for x in (first, last or first)
    )


def _is_only_measured(tokens: list[Token], index: int) -> bool:
    """Return whether a token is a range whose cells are not read, as in `ROWS(A$1:A5)`."""
    return (
        tokens[index].kind is Kind.REFERENCE
        and 0 < index < len(tokens) - 1
        and tokens[index + 1].kind is Kind.CLOSE
        and tokens[index - 1].text.upper() in _MEASURING
    )


def _may_stretch(tokens: list[Token]) -> bool:
    """Return whether a SUMIF may read past its last range, which takes the size of its first."""
    calls = {x for x in tokens if x.kind is Kind.FUNCTION and function_name(x) in _STRETCHING}
    if not calls:
        return False
    for node in nodes_in(parse(tokens)):
        if node.token in calls and len(node.arguments) > 2:
            shape = _shape(node.arguments[0])
            if shape is None or shape != _shape(node.arguments[2]):
                return True
    return False


def _shape(argument: Expression) -> object:
    """Return a value that is equal for two ranges of one size, or None if the size is unknown."""
    if len(argument) != 1:
        return None
    if (token := argument[0].token).kind is Kind.REFERENCE:
        _, area, *moves, _ = _input("", reference_of(token))
        return len(area.rows), len(area.columns), moves
    if token.kind is Kind.TABLE:
        table, items, columns, _ = table_reference_of(token)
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
