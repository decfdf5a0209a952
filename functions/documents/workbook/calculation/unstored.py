"""Calculates the results that a range lacks."""

from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.calculator import Calculator, Doubt
from functions.documents.workbook.calculation.stored import VALUE_ERROR, as_stored, stored_results
from functions.documents.workbook.calculation.values import Result
from functions.documents.workbook.formulas.blocks import blocks_of, places_filled_by
from functions.documents.workbook.places import places_in


def calculate_unstored(book: Book, sheet: str, area: Area) -> dict[Place, Result | Doubt]:
    """Return the results in an area that the file does not store, or not as what they are.

    The engine is loaded only if there may be any.
    """
    blocks = [x for x in blocks_of(book, sheet) if x.top <= area.bottom and x.column <= area.right]
    filled = (place for block in blocks for place in places_filled_by(book, block))
    places = [place for place in filled if area.holds(*place[1:])]
    firsts = [place for block in blocks if block.is_dynamic for place in block.places]
    stored = stored_results(book, {*places, *firsts})
    missing = {place for place in places if place not in stored}
    unsized = [place for place in firsts if place not in stored]
    value_errors = {place for place in places if stored.get(place) == VALUE_ERROR}
    if not (missing or unsized or (value_errors and _has_dynamic_arrays(book))):
        return {}
    calculator = Calculator(book)
    spilled = {x for first in unsized for x in _spill_of(calculator, first) if area.holds(*x[1:])}
    results = calculator.results(missing | spilled | value_errors)
    for place in value_errors:  # A stored #VALUE! stands, unless it stores another error.
        if isinstance(result := results[place], Doubt) or as_stored(result) != VALUE_ERROR:
            del results[place]
    return results


def _spill_of(calculator: Calculator, first: Place) -> list[Place]:
    area = calculator.spills.get(first)
    return places_in(first[0], area) if area else []


def _has_dynamic_arrays(book: Book) -> bool:
    return bool(book.package.related(book.package.main, "sheetMetadata"))
