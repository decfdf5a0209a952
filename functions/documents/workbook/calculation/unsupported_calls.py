"""Finds the calls that Excel can calculate and the engine cannot.

The engine gives an error for them, which IFERROR may turn into a figure. So each call that its text
puts under suspicion is probed by itself.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, Place
from functions.documents.workbook.calculation.engine import Engine
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.inputs import Reading
from functions.documents.workbook.formulas.intersections import intersections_in
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.formulas.tree import Expression, Node, nodes_in, parse
from functions.documents.workbook.formulas.variables import VARIABLE
from functions.documents.workbook.formulas.vocabulary import Vocabulary

_RANKS = ("RANK", "RANK.EQ", "RANK.AVG")
_TAKING_ONE_VALUE = {
    **dict.fromkeys(("INDIRECT", "LOOKUP", "NPV", "SUBTOTAL", "WEEKNUM", *_RANKS), slice(1)),
    **dict.fromkeys(("WORKDAY", "WORKDAY.INTL", "NETWORKDAYS", "NETWORKDAYS.INTL"), slice(2)),
    **dict.fromkeys(("VLOOKUP", "HLOOKUP"), slice(2, 3)),
    "OFFSET": slice(1, 5),
}
"""The arguments in which Excel takes each value of an array in turn, and the engine does not."""

_PAIRING_RANGES = {
    *("SUMIFS", "COUNTIFS", "AVERAGEIFS", "MAXIFS", "MINIFS", "SUMPRODUCT", "FILTER", "XLOOKUP"),
}
_GIVING_RANGES = {"INDEX", "OFFSET", "INDIRECT", "CHOOSE", "IF", "XLOOKUP"}
"""The engine cuts a whole column short, and at another row if it comes from one of these."""

_PROBED = {*_TAKING_ONE_VALUE, *_PAIRING_RANGES, "COUNTBLANK"}


class _Probe(NamedTuple):
    formula: str
    """It gives TRUE if the engine fails on the call."""
    cause: str


def failed_calls(
    engine: Engine, block: Block, reading: Reading, results: Mapping[Place, Result]
) -> Iterator[tuple[Place, str]]:
    """Yield the cells of a block in which the engine fails on a call, with the reason."""
    if reading.functions.isdisjoint(_PROBED):
        return
    translator, vocabulary = engine.translator, engine.translator.vocabulary
    names = (each for each in vocabulary.book.names if each.name.casefold() in reading.names)
    formulas = [translator.with_intersections(block)]
    formulas += [translator.definition(each.formula) for each in names]
    for formula in formulas:
        for call in nodes_in(parse(tokenize(formula))):
            of_arrays = _array_probes(formula, call, vocabulary, block.sheet)
            of_sizes = _size_probes(formula, call, reading)
            for probe in (*of_arrays, *of_sizes, *_error_probes(formula, call)):
                failing = (x for x in block.places if _fails(engine, probe, block, x, results))
                yield from ((place, probe.cause) for place in failing)


def is_whole(area: Area) -> bool:
    """Return whether an area is made of whole columns or whole rows."""
    return len(area.rows) == LAST_ROW or len(area.columns) == LAST_COLUMN


def _array_probes(formula: str, call: Node, vocabulary: Vocabulary, sheet: str) -> Iterator[_Probe]:
    if call.function not in _TAKING_ONE_VALUE:
        return
    cause = f"gives {call.function} several values at once, which we cannot calculate"
    for argument in filter(None, call.arguments[_TAKING_ONE_VALUE[call.function]]):
        text = formula[argument[0].start : argument[-1].end]
        implicit = intersections_in(text, vocabulary, sheet).implicit
        if VARIABLE in text or any(each.would_spill for each in implicit):
            yield _Probe(f"ROWS({text})*COLUMNS({text})>1", cause)
    if call.function in _RANKS and any(map(_is_union, call.arguments)):
        yield _Probe("TRUE", f"gives {call.function} several ranges, which we cannot calculate")


def _size_probes(formula: str, call: Node, reading: Reading) -> Iterator[_Probe]:
    if call.function not in _PAIRING_RANGES:
        return
    text = formula[call.start : call.end]
    inner = [each for argument in call.arguments for each in nodes_in(argument)]
    is_indirect = any(x.function in _GIVING_RANGES or x.token.kind is Kind.NAME for x in inner)
    is_indirect |= call.function == "XLOOKUP" and any(x.is_arithmetic for x in inner)
    may_be_whole = "INDIRECT" in reading.functions or any(is_whole(x.area) for x in reading.ranges)
    if is_indirect and may_be_whole:
        # 3 is #VALUE!. Arithmetic on arrays of different lengths gives 7, which is #N/A.
        errors = "{3,7}" if call.function in ("SUMPRODUCT", "FILTER") else "3"
        yield _Probe(
            f"OR(IFERROR(ERROR.TYPE({text})={errors},FALSE))",
            f"gives {call.function} a whole column in a way that we cannot calculate",
        )


def _error_probes(formula: str, call: Node) -> Iterator[_Probe]:
    """Yield a probe for COUNTBLANK of an error such as #REF!, for which the engine gives 0."""
    for argument in filter(None, call.arguments if call.function == "COUNTBLANK" else ()):
        if any(each.token.kind not in (Kind.REFERENCE, Kind.TABLE) for each in argument):
            text = formula[argument[0].start : argument[-1].end]
            yield _Probe(f"ISERROR(ROWS({text}))", "gives COUNTBLANK an error in place of cells")


def _is_union(argument: Expression) -> bool:
    return any(each.token.text == "(" and len(each.arguments) > 1 for each in argument)


def _fails(
    engine: Engine, probe: _Probe, block: Block, place: Place, results: Mapping[Place, Result]
) -> bool:
    if place not in results:
        return False
    if VARIABLE in probe.formula:  # It has no value outside its LET or LAMBDA.
        return isinstance(results[place], ErrorValue) and results[place] in ("#VALUE!", "#N/A")
    return engine.evaluate(place, shifted(probe.formula, place[1] - block.top)) == [[True]]
