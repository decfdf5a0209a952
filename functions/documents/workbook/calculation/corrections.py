"""Respells, for the engine, the formulas that it would read otherwise than Excel does.

A plain formula takes one cell of a range in some places, and all of it in others. The engine gets
those places wrong for some functions, so their formulas become arrays of one cell that say so.
"""

import re
from collections.abc import Collection, Iterator

from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.respelling import Spelling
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

_MISREAD = {
    *("AGGREGATE", "IRR", "LOOKUP", "MAXIFS", "MINIFS", "MIRR"),
    *(name for name, signature in SIGNATURES.items() if signature.returns_array),
}
_SUSPECT_CALLS = [f"{name}(" for name in (*_MISREAD, "SUMPRODUCT", "TEXTJOIN")]
_INDEX_OF_EXPRESSION = re.compile(r"INDEX\([^,]*[-+*/^=<>&(]")


def corrections(
    book: Book, sheet: str, rows: Collection[int] | None = None
) -> dict[Place, Spelling | None]:
    """Return what the engine is to be given for some formulas of a sheet, or of these rows."""
    grid = book.grid(sheet)
    xml = b"".join(grid.rows.values() if rows is None else [grid.rows[row] for row in rows])
    # The text of a shared formula may be in another row.
    if not (_is_suspect(xml.decode(errors="replace")) or (rows and b"shared" in xml)):
        return {}
    blocks = (block for block in blocks_of(book, sheet, rows) if _is_suspect(block.formula))
    return {place: spelling for block in blocks for place, spelling in _corrected(book, block)}


def _is_suspect(text: str) -> bool:
    """Return quickly whether some text may hold a formula that needs correcting."""
    capitals = text.upper()
    return any(x in capitals for x in _SUSPECT_CALLS) or bool(_INDEX_OF_EXPRESSION.search(capitals))


def _corrected(book: Book, block: Block) -> Iterator[tuple[Place, Spelling]]:
    calls = [each for each in nodes_in(parse(tokenize(block.formula))) if each.function]
    splices, becomes_array = list(_defaults_spelled_out(calls)), False
    if block.is_plain:
        vocabulary = book.package.view(Vocabulary)
        implicit = intersections_in(block.formula, vocabulary, block.sheet).implicit
        becomes_array = any(_is_misread(each, bool(implicit)) for each in calls)
        if becomes_array:
            splices += [splice for each in implicit for splice in _in_single(each.operand)]
    if splices or becomes_array:
        copy = filled_down(spliced(block.formula, splices))
        for distance, place in enumerate(block.places):
            yield (
                place,
                Spelling(copy(distance), Area.of_cell(*place[1:]) if becomes_array else None),
            )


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
