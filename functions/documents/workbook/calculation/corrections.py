"""Respells, for the engine, the formulas that it would read otherwise than Excel does.

A plain formula takes one cell of a range in some places, and all of it in others. The engine gets
those places wrong for some functions, so their formulas become arrays of one cell that say so.
"""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

from functions.documents.workbook.areas import Place, column_number
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import Block, blocks_of
from functions.documents.workbook.formulas.intersections import intersections_in
from functions.documents.workbook.formulas.shifting import filled_down
from functions.documents.workbook.formulas.signatures import SIGNATURES
from functions.documents.workbook.formulas.tokens import tokenize
from functions.documents.workbook.formulas.tree import (
    Expression,
    Node,
    Splice,
    nodes_in,
    parse,
    spliced,
)
from functions.documents.workbook.formulas.vocabulary import Vocabulary
from functions.documents.workbook.strings import escaped

_MISREAD = {
    *("AGGREGATE", "IRR", "LOOKUP", "MAXIFS", "MINIFS", "MIRR"),
    *(name for name, signature in SIGNATURES.items() if signature.returns_array),
}
_SUSPECT_CALLS = [f"{name}(" for name in (*_MISREAD, "SUMPRODUCT", "TEXTJOIN")]
_INDEX_OF_EXPRESSION = re.compile(r"INDEX\([^,]*[-+*/^=<>&(]")
_FORMULA = re.compile(
    r"""(?P<cell><c\b[^>]*?\sr\s*=\s*["'](?P<column>[A-Za-z]{1,3})(?P<row>[0-9]+)["'][^>]*>\s*)"""
    r"<f\b(?P<attributes>[^>]*?)(?:/>|>[^<]*</f>)"
)


class _Correction(NamedTuple):
    formula: str
    becomes_array: bool


def corrected_rows(book: Book, sheet: str, xml: bytes, rows: Iterable[int] | None = None) -> bytes:
    """Return the plain XML of a sheet's rows, or of those given, with the formulas corrected."""
    text = xml.decode(errors="replace")
    if not (_is_suspect(text) and (corrections := _corrections(book, sheet, rows))):
        return xml

    def rewritten(match: re.Match[str]) -> str:
        name = match["column"] + match["row"]
        place = sheet, int(match["row"]), column_number(match["column"])
        if (correction := corrections.get(place)) is None:
            return match[0]
        attributes = "" if "shared" in match["attributes"] else match["attributes"]
        if correction.becomes_array:
            attributes = f' t="array" ref="{name}"'
        return f"{match['cell']}<f{attributes}>{escape(escaped(correction.formula), False)}</f>"

    return _FORMULA.sub(rewritten, text).encode()


def _is_suspect(text: str) -> bool:
    """Return quickly whether some text may hold a formula that needs correcting."""
    capitals = text.upper()
    return any(x in capitals for x in _SUSPECT_CALLS) or bool(_INDEX_OF_EXPRESSION.search(capitals))


def _corrections(book: Book, sheet: str, rows: Iterable[int] | None) -> dict[Place, _Correction]:
    found: dict[Place, _Correction] = {}
    for block in blocks_of(book, sheet, rows):
        if _is_suspect(block.formula) and (first := _corrected(book, block)):
            copy = filled_down(first.formula)
            found |= {x: first._replace(formula=copy(n)) for n, x in enumerate(block.places)}
    return found


def _corrected(book: Book, block: Block) -> _Correction | None:
    calls = [each for each in nodes_in(parse(tokenize(block.formula))) if each.function]
    splices, becomes_array = list(_defaults_spelled_out(calls)), False
    if block.is_plain:
        vocabulary = book.package.view(Vocabulary)
        implicit = intersections_in(block.formula, vocabulary, block.sheet).implicit
        becomes_array = any(_is_misread(each, bool(implicit)) for each in calls)
        if becomes_array:
            splices += [splice for each in implicit for splice in _in_single(each.operand)]
    if splices or becomes_array:
        return _Correction(spliced(block.formula, splices), becomes_array)
    return None


def _in_single(operand: Expression) -> list[Splice]:
    start, end = operand[0].start, operand[-1].end
    return [Splice(start, start, "_xlfn.SINGLE("), Splice(end, end, ")")]


def _is_misread(call: Node, has_intersections: bool) -> bool:
    if call.function == "INDEX":
        return any(each.is_arithmetic or each.arguments for each in call.arguments[0])
    return call.function in _MISREAD or (call.function == "SUMPRODUCT" and has_intersections)


def _defaults_spelled_out(calls: list[Node]) -> Iterator[Splice]:
    """Yield TRUE for TEXTJOIN's empty second argument, which the engine takes for FALSE."""
    for call in calls:
        match call.function, call.arguments:
            case "TEXTJOIN", [[*_, delimiter], [], [text, *_], *_]:
                yield Splice(delimiter.end, text.start, ",TRUE,")
