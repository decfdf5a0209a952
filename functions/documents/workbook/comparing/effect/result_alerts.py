"""Warns of stored results that are wrong or cannot be verified, and of errors to come."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from functions.documents.compare.changes import Alert
from functions.documents.compare.units import excerpt
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.engine import ErrorValue, Result
from functions.documents.workbook.comparing.effect.alerts import alerts_about
from functions.documents.workbook.comparing.effect.verdicts import Verdicts
from functions.documents.workbook.reading.figures import contrasted_figures


def alerts_for_verdicts(
    book: Book, verdicts: Verdicts, unexplained: Collection[Place], *, is_from_excel: bool
) -> Iterator[Alert]:
    """Yield the alerts. `unexplained` has the results that changed though no input of theirs did."""

    def disagreement(place: Place) -> str:
        stored, calculated = _contrasted(*verdicts.wrong[place])
        return (
            f"The stored result {stored} disagrees with its formula, which gives {calculated} by "
            "our calculation. documents.recalculate stores the results anew."
        )

    def error(place: Place) -> str:
        return f"It has no stored result, and gives the error {verdicts.foreseen[place]} by our calculation."

    def doubt(place: Place) -> str:
        change = (
            " changed though the formula and its inputs did not, and"
            if place in unexplained
            else ""
        )
        return f"The stored result{change} is unverified, since {verdicts.unverified[place]}."

    wrong = dict.fromkeys(sorted(verdicts.wrong))
    yield from alerts_about(book, wrong, disagreement, "a result that disagrees with its formula")
    yield from alerts_about(
        book, dict(sorted(verdicts.foreseen.items())), error, "an error to come"
    )
    unverified = {each: each in unexplained for each in sorted(verdicts.unverified)}
    for each in alerts_about(book, unverified, doubt, "an unverified result"):
        yield replace(each, is_only_for_code=is_from_excel)


def _contrasted(stored: Result, calculated: Result) -> tuple[str, str]:
    if isinstance(stored, float) and isinstance(calculated, float):
        return contrasted_figures(stored, calculated, "General")
    return _text_of(stored), _text_of(calculated)


def _text_of(result: Result) -> str:
    if isinstance(result, float):
        return f"{result:.12g}"
    if isinstance(result, str) and not isinstance(result, ErrorValue):
        return excerpt(result)
    return "nothing" if result is None else str(result).upper()
