"""Warns of stored results that are wrong or cannot be verified, and of errors to come."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from functions.documents.compare.changes import Alert
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.engine import Result
from functions.documents.workbook.comparing.effect.alerts import alerts_about
from functions.documents.workbook.comparing.effect.verdicts import Verdicts
from functions.documents.workbook.reading.figures import contrasted_figures, shown_value


def alerts_for_verdicts(
    book: Book, verdicts: Verdicts, unexplained: Collection[Place], *, is_from_excel: bool
) -> Iterator[Alert]:
    """Yield the alerts. `unexplained` has the results that changed though their inputs did not."""

    def disagreement(place: Place) -> str:
        stored, calculated = _contrasted(book, *verdicts.wrong[place])
        return (
            f"The stored result {stored} disagrees with its formula, which gives {calculated} by "
            "our calculation. documents.recalculate stores the results anew."
        )

    def error(place: Place) -> str:
        return f"Its formula now gives the error {verdicts.foreseen[place]}, by our calculation."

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


def _contrasted(book: Book, stored: Result, calculated: Result) -> tuple[str, str]:
    if isinstance(stored, float) and isinstance(calculated, float):
        return contrasted_figures(stored, calculated, "General")
    return shown_value(book, stored, "General"), shown_value(book, calculated, "General")
