"""Warns of stored results that are wrong or cannot be verified."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import chain

from functions.documents.compare.changes import Alert
from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.values import Result
from functions.documents.workbook.comparing.effect.alerts import alerts_about
from functions.documents.workbook.comparing.effect.verdicts import Verdicts
from functions.documents.workbook.reading.figures import contrasted_figures, shown_value

_MEND = (
    "To store our results, make the edit with documents.set_cells or reapply. "
    "To clear this one, use documents.recalculate."
)


def alerts_for_verdicts(
    book: Book, verdicts: Verdicts, unexplained: Container[Place], believed: Container[Place]
) -> Iterator[Alert]:
    """Yield the alerts for the stored results that are wrong or unverified.

    `unexplained` has the results that changed though their inputs did not. `believed` has those
    for which we take Excel's word, unless it was code that wrote the file.
    """

    def disagreement(place: Place) -> str:
        stored, calculated = verdicts.wrong[place]
        if stored == calculated:
            return f"The stored result disagrees with its formula in how far it spills. {_MEND}"
        old, new = _contrasted(book, stored, calculated)
        return (
            f"The stored result {old} disagrees with its formula, which gives {new} by our "
            f"calculation. {_MEND}"
        )

    def doubt(place: Place) -> str:
        said = f"The stored result is unverified, since {verdicts.unverified[place].reason(place)}."
        return f"{said} It changed, though its inputs did not." if place in unexplained else said

    for is_believed in (False, True):
        wrong = {x: None for x in sorted(verdicts.wrong) if (x in believed) == is_believed}
        doubted = {
            x: x in unexplained
            for x in sorted(verdicts.unverified)
            if (x in believed) == is_believed
        }
        alerts = chain(
            alerts_about(book, wrong, disagreement, "a result that disagrees with its formula"),
            alerts_about(book, doubted, doubt, "an unverified result"),
        )
        yield from (replace(each, is_only_for_code=is_believed) for each in alerts)


def _contrasted(book: Book, stored: Result, calculated: Result) -> tuple[str, str]:
    if isinstance(stored, float) and isinstance(calculated, float):
        return contrasted_figures(stored, calculated, "General")
    return shown_value(book, stored, "General"), shown_value(book, calculated, "General")
