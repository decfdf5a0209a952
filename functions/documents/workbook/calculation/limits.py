"""Recognises the formulas that are beyond the engine, which gives them a value all the same."""

import re
from collections.abc import Iterator, Mapping

from functions.documents.workbook.areas import Place
from functions.documents.workbook.calculation.cycles import circular_among
from functions.documents.workbook.calculation.engine import Engine
from functions.documents.workbook.calculation.unsupported_calls import failed_calls, is_whole
from functions.documents.workbook.calculation.values import ErrorValue, Result, is_zero
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.dependencies import Dependencies
from functions.documents.workbook.formulas.inputs import Reading
from functions.documents.workbook.formulas.shifting import shifted

CIRCULAR = "is part of a circular reference"
_TOO_LARGE = "may need a larger array than we can calculate"
_TOO_DEEP = "calls a LAMBDA that may never end"
_NO_DATA_TABLE = "is a data table that we cannot calculate"
_LARGEST_RANGE = 10_000_000
_HUGE_RANGE = f"reads a range of over {_LARGEST_RANGE:,} cells, other than whole columns or rows"
_ERROR_CRITERION = "compares cells with the name of an error, which our calculation gets wrong"

_MAKING_ARRAYS = {"SEQUENCE", "MAKEARRAY", "RANDARRAY", "MMULT", "MUNIT", "EXPAND", "TRANSPOSE"}
_PICKING_CELLS = {"VLOOKUP", "HLOOKUP", "INDEX", "OFFSET"}
_CRITERIA_AND_ERROR = re.compile(r'\wIFS?\(.*"(=|<>)?#(N/A|[A-Z/0]+[!?])"', re.IGNORECASE)


def circular(
    engine: Engine, dependencies: Dependencies, values: Mapping[Place, Result]
) -> dict[Place, str]:
    """Return some cells of each circular reference. The engine gives 0 or #REF! for all of one."""
    suspects = {place for place, value in values.items() if is_zero(value) or value == "#REF!"}
    found = circular_among(dependencies, suspects)
    # What OFFSET and INDIRECT read is not in their text. In a cycle, some result does not follow
    # from the others.
    indirect = suspects.intersection(dependencies.places_where(lambda _, x: x.whole_sheets))
    for place in indirect | (suspects & dependencies.affected_by(indirect)):
        if _evaluated_again(engine, dependencies, place) not in (values[place], None, "#SPILL!"):
            found.add(place)
    # An array that depends on a cell that it would fill leaves #REF! there, and so blocks itself.
    errors = {place for place in suspects if values[place] == "#REF!"}
    arrays = errors.intersection(dependencies.first_cells_of_spills())
    if any(_evaluated_again(engine, dependencies, place) == "#SPILL!" for place in arrays):
        found |= errors
    return dict.fromkeys(found, CIRCULAR)


def _evaluated_again(engine: Engine, dependencies: Dependencies, place: Place) -> Result:
    """Return what a formula gives for its inputs as they now are, or None if it has a spill."""
    if (block := dependencies.block_at(place)) is None or engine.spills([place]):
        return None
    formula = shifted(engine.translator.with_intersections(block), place[1] - block.top)
    return engine.evaluate(place, formula)[0][0]


def beyond_limits(
    engine: Engine, dependencies: Dependencies, values: Mapping[Place, Result]
) -> Iterator[tuple[Place, str]]:
    """Yield the formulas whose values may only mean that the engine gave up, with the reason."""
    for block, reading in dependencies.blocks.items():
        if results := {x: values[x] for x in dependencies.places_of(block) if x in values}:
            if cause := _cause_in_text(block, reading, results):
                yield from ((place, cause) for place in results)
            yield from _given_up(engine, block, reading, results)
            yield from failed_calls(engine, block, reading, results)


def _cause_in_text(block: Block, reading: Reading, results: Mapping[Place, Result]) -> str | None:
    """Return a reason to doubt all of a block, whose errors IFERROR or COUNTA may have hidden."""
    if "#" in block.formula and _CRITERIA_AND_ERROR.search(block.formula):
        return _ERROR_CRITERION
    huge = [each.area for each in reading.ranges if each.area.size > _LARGEST_RANGE]
    reads_all = reading.functions.isdisjoint(_PICKING_CELLS) and not all(map(is_whole, huge))
    return _HUGE_RANGE if huge and (reads_all or "#CALC!" in results.values()) else None


def _given_up(
    engine: Engine, block: Block, reading: Reading, results: Mapping[Place, Result]
) -> Iterator[tuple[Place, str]]:
    makes_arrays = not _MAKING_ARRAYS.isdisjoint(reading.functions)
    if block.is_plain and not (makes_arrays or reading.functions & {"SUMPRODUCT", "LAMBDA"}):
        return
    for place, value in results.items():
        if block.is_data_table and value is None:
            yield block.places[0], _NO_DATA_TABLE
        elif isinstance(value, ErrorValue):
            if value == "#NUM!" and makes_arrays:
                yield place, _TOO_LARGE
            elif value == "#CALC!" and "LAMBDA" in reading.functions:
                yield place, _TOO_DEEP
        elif is_zero(value) and not block.fills and engine.gave_up(place):
            yield place, _TOO_LARGE
