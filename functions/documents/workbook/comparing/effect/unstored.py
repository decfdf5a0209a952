"""Calculates what formulas gave before an edit, where the old file does not say.

A workbook from openpyxl stores no results, and one from XlsxWriter stores 0 for each.
"""

from collections.abc import Container, Mapping

from functions.documents.workbook.aligning.contents import Stored, Symbol
from functions.documents.workbook.areas import Place
from functions.documents.workbook.calculation.calculator import Doubt
from functions.documents.workbook.calculation.stored import agree, has_placeholders
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.comparing.effect.verdicts import EarlierVersion
from functions.documents.workbook.comparing.sheet_pair import CellPair
from functions.documents.workbook.formulas.graph import FormulaGraph


def unstored_results(
    earlier: EarlierVersion, results: Mapping[Place, CellPair], wanted: Container[Place]
) -> dict[Place, Stored]:
    """Return the formulas that had no true result in the old file, and have one now.

    Each that is `wanted` and gave another result has that one. The others have None.
    """
    lacking = (None, 0) if has_placeholders(earlier.book) else (None,)
    gained = [
        place
        for place, cell in results.items()
        if cell.old.value in lacking and cell.new.value is not None
        if _was_formula(earlier, place)
    ]
    found: dict[Place, Stored] = dict.fromkeys(gained)
    for place, result in earlier.calculated(x for x in gained if x in wanted).items():
        if not isinstance(result, Doubt):
            old, new = _as_stored(result), results[place].new.value
            is_close = isinstance(old, float) and isinstance(new, float) and agree(old, new)
            found[place] = None if old == new or is_close else old
    return found


def _was_formula(earlier: EarlierVersion, place: Place) -> bool:
    old = earlier.place_of(place)
    return bool(old and earlier.book.package.view(FormulaGraph).block_at(*old))


def _as_stored(result: Result) -> Stored:
    if isinstance(result, bool | ErrorValue):
        return Symbol(str(result), is_error=isinstance(result, ErrorValue))
    return result
