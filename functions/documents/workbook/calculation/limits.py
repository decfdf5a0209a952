"""Recognises what the engine gives, without a word, for a formula that is beyond it."""

from collections.abc import Iterator, Mapping

from functions.documents.workbook.areas import Place
from functions.documents.workbook.calculation.cycles import circular_among
from functions.documents.workbook.calculation.engine import Engine, ErrorValue, Result
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.dependencies import Dependencies
from functions.documents.workbook.formulas.inputs import Reading
from functions.documents.workbook.formulas.shifting import shifted

CIRCULAR = "is part of a circular reference"
_TOO_LARGE = "may need a larger array than we can calculate"
_TOO_DEEP = "calls a LAMBDA that may never end"
_NO_DATA_TABLE = "is a data table that we cannot calculate"
_MAKING_ARRAYS = {"SEQUENCE", "MAKEARRAY", "RANDARRAY", "MMULT", "MUNIT", "EXPAND", "TRANSPOSE"}


def circular(
    engine: Engine, dependencies: Dependencies, values: Mapping[Place, Result]
) -> dict[Place, str]:
    """Return some cells of each circular reference. The engine gives 0 or #REF! for all of one."""
    suspects = {place for place, value in values.items() if _is_zero(value) or value == "#REF!"}
    found = circular_among(dependencies, suspects)
    # What OFFSET and INDIRECT read is not in their text. In a cycle, some result does not follow
    # from the others.
    indirect = suspects.intersection(dependencies.places_where(lambda _, x: x.whole_sheets))
    for place in indirect | (suspects & dependencies.affected_by(indirect)):
        if (block := dependencies.block_at(place)) and block.is_plain:
            rows = engine.evaluate(place, shifted(block.formula, place[1] - block.top))
            if len(rows) == 1 and rows[0] not in ([values[place]], [None], ["#SPILL!"]):
                found.add(place)
    return dict.fromkeys(found, CIRCULAR)


def beyond_limits(
    engine: Engine, dependencies: Dependencies, values: Mapping[Place, Result]
) -> Iterator[tuple[Place, str]]:
    """Yield the formulas whose values may only mean that the engine gave up, with the reason."""
    for block, reading in dependencies.blocks.items():
        makes_arrays = not _MAKING_ARRAYS.isdisjoint(reading.functions)
        if not (makes_arrays or _calculates_with_arrays(block, reading)):
            continue
        for place in dependencies.places_of(block):
            value = values.get(place, "")
            if block.is_data_table and value is None:
                yield block.places[0], _NO_DATA_TABLE
            elif isinstance(value, ErrorValue):
                if value == "#NUM!" and makes_arrays:
                    yield place, _TOO_LARGE
                elif value == "#CALC!" and "LAMBDA" in reading.functions:
                    yield place, _TOO_DEEP
            elif _is_zero(value) and not block.fills and engine.gave_up(place):
                yield place, _TOO_LARGE


def _calculates_with_arrays(block: Block, reading: Reading) -> bool:
    return not block.is_plain or not reading.functions.isdisjoint(("SUMPRODUCT", "LAMBDA"))


def _is_zero(value: Result) -> bool:
    return value == 0 and value is not False
