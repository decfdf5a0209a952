"""Finds the calls that Excel makes once for each value of an array, and the engine does not.

Excel calls this lifting. The engine gives an error instead, which IFERROR may turn into a figure.
"""

from collections.abc import Iterator, Mapping

from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.engine import Engine, ErrorValue, Result
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.inputs import Reading
from functions.documents.workbook.formulas.intersections import intersections_in
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.formulas.tokens import tokenize
from functions.documents.workbook.formulas.tree import nodes_in, parse
from functions.documents.workbook.formulas.vocabulary import Vocabulary

_UNLIFTED = {
    **dict.fromkeys(("INDIRECT", "LOOKUP", "NPV", "SUBTOTAL", "WEEKNUM"), slice(1)),
    **dict.fromkeys(("RANK", "RANK.EQ", "RANK.AVG"), slice(1)),
    **dict.fromkeys(("WORKDAY", "WORKDAY.INTL", "NETWORKDAYS", "NETWORKDAYS.INTL"), slice(2)),
    **dict.fromkeys(("VLOOKUP", "HLOOKUP"), slice(2, 3)),
    "OFFSET": slice(1, 5),
}
"""The arguments of each function in which the engine takes only one value."""


def unlifted_calls(
    engine: Engine, book: Book, block: Block, reading: Reading, results: Mapping[Place, Result]
) -> Iterator[tuple[Place, str]]:
    """Yield the cells of a block that give an array to such an argument, with the reason."""
    if reading.functions.isdisjoint(_UNLIFTED):
        return
    translator = engine.translator
    names = (each for each in book.names if each.name.casefold() in reading.names)
    formulas = [translator.with_intersections(block)]
    formulas += [translator.definition(each.formula) for each in names]
    for function, argument in (each for formula in formulas for each in _arguments_in(formula)):
        if not _may_be_array(argument, translator.vocabulary, block.sheet):
            continue
        for place in block.places:
            if place in results and _is_array(engine, argument, block, place, results[place]):
                yield place, f"gives {function} several values at once, which we cannot calculate"


def _arguments_in(formula: str) -> Iterator[tuple[str, str]]:
    """Yield the function and the text of each argument that the engine does not lift."""
    for call in nodes_in(parse(tokenize(formula))):
        if call.function in _UNLIFTED:
            for argument in filter(None, call.arguments[_UNLIFTED[call.function]]):
                yield call.function, formula[argument[0].start : argument[-1].end]


def _may_be_array(argument: str, vocabulary: Vocabulary, sheet: str) -> bool:
    implicit = intersections_in(argument, vocabulary, sheet).implicit
    return "_xlpm." in argument or any(each.would_spill for each in implicit)


def _is_array(engine: Engine, argument: str, block: Block, place: Place, result: Result) -> bool:
    if "_xlpm." in argument:  # A variable has no value outside its LET or LAMBDA.
        return isinstance(result, ErrorValue) and result in ("#VALUE!", "#N/A")
    argument = shifted(argument, place[1] - block.top)
    [[size]] = engine.evaluate(place, f"ROWS({argument})*COLUMNS({argument})")
    return isinstance(size, float) and size > 1
