"""Spells formulas so that the engine reads them as Excel does."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from functions.documents.workbook.areas import LAST_ROW, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.table_ranges import TableRanges
from functions.documents.workbook.formulas.blocks import Block, blocks_of
from functions.documents.workbook.formulas.intersections import intersections_in
from functions.documents.workbook.formulas.references import reference_of
from functions.documents.workbook.formulas.shifting import filled_down
from functions.documents.workbook.formulas.signatures import SIGNATURES
from functions.documents.workbook.formulas.tokens import Kind, Token, builtin_name, tokenize
from functions.documents.workbook.formulas.tree import (
    Expression,
    Node,
    Splice,
    nodes_in,
    parse,
    spliced,
)
from functions.documents.workbook.formulas.vocabulary import Vocabulary

EXACT_LOOKUPS = {
    # In the engine's own two, 0 or an empty cell finds an empty cell.
    "_exact.VLOOKUP": "LAMBDA(x,area,n,INDEX(area,MATCH(x,INDEX(area,0,1),0),IF(n<1,#VALUE!,n)))",
    "_exact.HLOOKUP": "LAMBDA(x,area,n,INDEX(area,IF(n<1,#VALUE!,n),MATCH(x,INDEX(area,1,0),0)))",
    # Its own cuts a whole column of results short, and then finds that the keys are too many.
    "_exact.XLOOKUP": "LAMBDA(x,keys,area,missing,"
    "LET(n,XMATCH(x,keys),IF(ISNA(n),IF(ISNA(x),x,missing),INDEX(area,n))))",
}
"""Names that are defined for the engine, to replace its lookups of an exact match."""

_TOTAL = re.compile(r"(?<![\w.])(?:SUM|AVERAGE|MIN|MAX|COUNT)\([$A-Z0-9]+:[$A-Z]+\$?[0-9]+\)")
_GIVING_SEVERAL_VALUES = {
    *("INDIRECT", "OFFSET", "ANCHORARRAY"),
    *(name for name, signature in SIGNATURES.items() if signature.returns_array),
}


class Translation(NamedTuple):
    """A formula as Excel 365 shows it, where only an `@` takes one cell of a range."""

    text: str
    is_plain: bool
    """Whether it is stored as a plain formula, which never spills."""


class Translator:
    """Translates the formulas of a workbook whose names and tables are as they are now."""

    def __init__(self, book: Book) -> None:
        self._book, self.vocabulary = book, Vocabulary(book.package)
        self.ranges = TableRanges(book)

    def cells(self, sheet: str, rows: Collection[int] | None = None) -> dict[Place, Translation]:
        """Return the formulas of a sheet, or of some rows, but for those that need no change."""
        found = {}
        for block in blocks_of(self._book, sheet, rows):
            if not _is_simple(block.formula):
                formula = self.with_intersections(block)
                copy = filled_down(f"_xlfn.SINGLE({formula})" if block.is_plain else formula)
                for distance, place in enumerate(block.places):
                    text = self.ranges.in_formula(copy(distance), place)
                    found[place] = Translation(text, block.is_plain)
        return found

    def with_intersections(self, block: Block) -> str:
        """Return a block's formula corrected, with an `@` wherever a plain one implies it.

        The engine would put those in other places than Excel does, such as before `{1,2}`.
        """
        formula = block.formula
        if block.is_plain:
            implicit = intersections_in(formula, self.vocabulary, block.sheet).implicit
            wrapped = (_around(each.operand, "_xlfn.SINGLE(", ")") for each in implicit)
            formula = spliced(formula, [splice for pair in wrapped for splice in pair])
        return _corrected(formula)

    def definition(self, formula: str) -> str:
        """Return the translation of a formula that is in no cell, as a defined name's is."""
        return self.ranges.in_formula(_corrected(formula))


def _is_simple(formula: str) -> bool:
    """Return whether a formula has no array, and no range but that of a total.

    The engine reads those rightly from a file, which takes half the time of writing them.
    """
    return all(map(_is_one_value, tokenize(_TOTAL.sub("0", formula))))


def _is_one_value(token: Token) -> bool:
    """Return whether a token cannot bring a range or an array into a formula."""
    if token.kind in (Kind.REFERENCE, Kind.OPERATOR):
        return ":" not in token.text
    if token.kind is Kind.FUNCTION:
        return (name := builtin_name(token)) is not None and name not in _GIVING_SEVERAL_VALUES
    return token.kind not in (Kind.NAME, Kind.TABLE, Kind.OPEN_ARRAY)


def _corrected(formula: str) -> str:
    calls = (each for each in nodes_in(parse(tokenize(formula))) if each.function)
    return spliced(formula, [splice for call in calls for splice in _corrections(call)])


def _corrections(call: Node) -> Iterator[Splice]:
    """Yield the changes to a call that the engine would get wrong, which keep its meaning."""
    match call.function, call.arguments:
        case "TEXTJOIN", [[*_, delimiter], [], [text, *_], *_]:  # It would take that for FALSE.
            yield Splice(delimiter.end, text.start, ",TRUE,")
        case "ROW" | "COLUMN" | "OFFSET", [cells, *_] if cells and not _is_address(cells):
            # These fail on a name or a calculated range, unless that comes from INDEX.
            yield from _around(cells, "INDEX(", ",0,0)")
        case "XLOOKUP", [_, keys, results, *rest] if len(rest) < 2 and all(rest):
            if _is_one_column(results) and any(each.is_arithmetic for each in keys):
                yield Splice.of(call.token, "_exact.XLOOKUP(")
                yield Splice(call.end - 1, call.end, ")" if rest else ",NA())")
        case "VLOOKUP" | "HLOOKUP", [_, _, [*_, number], mode] if _is_false(mode):
            yield Splice.of(call.token, f"_exact.{call.function}(")
            yield Splice(number.end, call.end, ")")


def _around(operand: Expression, before: str, after: str) -> tuple[Splice, Splice]:
    start, end = operand[0].start, operand[-1].end
    return Splice(start, start, before), Splice(end, end, after)


def _is_address(expression: Expression) -> bool:
    return len(expression) == 1 and expression[0].token.kind in (Kind.REFERENCE, Kind.TABLE)


def _is_one_column(expression: Expression) -> bool:
    """Return whether an expression is the address of one whole column."""
    if len(expression) != 1 or expression[0].token.kind is not Kind.REFERENCE:
        return False
    area = reference_of(expression[0].token).area
    return len(area.rows) == area.size == LAST_ROW


def _is_false(argument: Expression) -> bool:
    return "".join(each.token.text for each in argument).upper() in ("", "0", "FALSE", "FALSE(")
