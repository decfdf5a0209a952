"""Calculates a workbook afresh, and judges the results that it has stored."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.calculator import Calculator, Doubt
from functions.documents.workbook.calculation.engine import ErrorValue, Result
from functions.documents.workbook.calculation.stored import agree, has_placeholders, stored_values
from functions.documents.workbook.reading.formula_graph import FormulaGraph

_MOST_FORESEEN = 20_000
"""With more formulas than this that have no result, their errors are not worth the wait."""
_VOLATILE = "it depends on the date or on chance"
_NOT_REPRODUCED = "our calculation did not reproduce the earlier version's results here"


class Earlier(NamedTuple):
    """The version before an edit."""

    book: Book
    place_of: Callable[[Place], Place | None]
    """Gives the place that a cell of the new version had, if it had one."""
    edited: Collection[Place]
    """The cells of the new version that were given another value or formula."""

    def values_at(self, places: Collection[Place]) -> dict[Place, Result]:
        """Return what some cells of the new version used to have stored."""
        by_old = {old: each for each in places if (old := self.place_of(each))}
        return {by_old[old]: value for old, value in stored_values(self.book, by_old)}


@dataclass
class Verdicts:
    """What our own calculation says of some formulas."""

    confirmed: set[Place] = field(default_factory=set)
    """Those whose stored results it gives too."""
    wrong: dict[Place, tuple[Result, Result]] = field(default_factory=dict)
    """The stored and the calculated result of each that newly disagrees."""
    unverified: dict[Place, str] = field(default_factory=dict)
    """Why it cannot tell, for each whose stored result is new."""
    foreseen: dict[Place, str] = field(default_factory=dict)
    """The new error that each will give, of those that have no result."""


def judge(
    book: Book, changed: Collection[Place], affected: Collection[Place], earlier: Earlier | None
) -> Verdicts:
    """Judge the `changed` results, and those that an edit `affected` though they may be as before.

    The engine is not loaded if there are none.
    """
    places = {*changed, *affected}
    stored = dict(stored_values(book, places))
    missing = places - stored.keys()
    if earlier and has_placeholders(earlier.book):
        zeros = [x for x, value in stored.items() if value == 0 and x not in earlier.edited]
        for place, value in earlier.values_at(zeros).items():
            if value == 0 and place not in changed:
                del stored[place]  # It is the placeholder that it was.
    if len(missing) > _MOST_FORESEEN:
        missing = set()
    if not (stored or missing):
        return Verdicts()
    calculator = Calculator(book, book.package.view(FormulaGraph).dependencies)
    try:
        verdicts = _verdicts(calculator, stored, missing)
    finally:
        calculator.unload()
    if earlier:
        _excuse_what_was_so(verdicts, book, earlier)
    verdicts.unverified = {x: why for x, why in verdicts.unverified.items() if x in changed}
    return verdicts


def _verdicts(calculator: Calculator, stored: dict[Place, Result], missing: set[Place]) -> Verdicts:
    verdicts, book = Verdicts(), calculator.dependencies.book
    differing = calculator.disagreements
    for place, value in stored_values(book, differing):
        verdicts.wrong[place] = value, differing[place]
    kept = calculator.kept & stored.keys()
    for place, result in calculator.results(
        (stored.keys() - differing.keys() - kept) | missing
    ).items():
        if place in missing:
            if isinstance(result, ErrorValue):
                verdicts.foreseen[place] = result
        elif isinstance(result, Doubt):
            if result.origin not in differing:  # Otherwise it follows from one that is reported.
                verdicts.unverified[place] = result.reason(place)
        elif agree(stored[place], result):
            verdicts.confirmed.add(place)
        else:
            verdicts.wrong[place] = stored[place], result
    if kept:
        _judge_kept(verdicts, calculator, {place: stored[place] for place in kept})
    return verdicts


def _judge_kept(verdicts: Verdicts, calculator: Calculator, stored: dict[Place, Result]) -> None:
    """Judge the results that the calculator took on trust. Today's date may still give them."""
    calculator.update(calculator.dependencies, (), stored)
    for place, result in calculator.results(stored).items():
        if isinstance(result, Doubt):
            verdicts.unverified[place] = result.reason(place)
        elif agree(stored[place], result):
            verdicts.confirmed.add(place)
        else:
            verdicts.unverified[place] = _VOLATILE


def _excuse_what_was_so(verdicts: Verdicts, book: Book, earlier: Earlier) -> None:
    """Withdraw the verdicts on formulas that had the error, or disagreed, before the edit too."""
    for place, value in earlier.values_at(verdicts.foreseen).items():
        if value == verdicts.foreseen[place]:
            del verdicts.foreseen[place]
    suspects = (x for x in (*verdicts.wrong, *verdicts.foreseen) if x not in earlier.edited)
    origins = {each: old for each in suspects if (old := earlier.place_of(each))}
    if not origins:
        return
    calculator = Calculator(earlier.book)
    results = calculator.results(set(origins.values()))
    calculator.unload()
    for place, old in origins.items():
        if place in verdicts.foreseen and results[old] == verdicts.foreseen[place]:
            del verdicts.foreseen[place]
    excused = {
        x
        for x, old in origins.items()
        if old in calculator.disagreements or isinstance(results[old], Doubt)
    }
    excused |= book.package.view(FormulaGraph).dependencies.affected_by(excused)
    for place in excused:
        verdicts.foreseen.pop(place, None)
        if verdicts.wrong.pop(place, None):
            verdicts.unverified[place] = _NOT_REPRODUCED
