"""Calculates a workbook afresh, and judges the results that it has stored."""

from collections.abc import Callable, Collection, Container, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from functions.documents.workbook.areas import Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.calculator import Calculator, Doubt
from functions.documents.workbook.calculation.stored import agree, has_placeholders, stored_values
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.formulas.graph import FormulaGraph

_MOST_MISSING = 20_000
"""With more formulas than this that have no result, their errors are not worth the wait."""
_LAST_DIGITS = 1e-12
_VOLATILE = Doubt("it depends on the date or on chance")
_NOT_REPRODUCED = Doubt("our calculation did not reproduce the earlier version's results here")


class EarlierVersion(NamedTuple):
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

    def calculated(self, places: Iterable[Place]) -> dict[Place, Result | Doubt]:
        """Return what those cells of the new version that existed used to give."""
        origins = {each: old for each in places if (old := self.place_of(each))}
        if not origins:
            return {}
        calculator = Calculator(self.book, self.book.package.view(FormulaGraph).dependencies)
        results = calculator.results(set(origins.values()))
        calculator.unload()
        return {place: results[old] for place, old in origins.items()}


@dataclass
class Verdicts:
    """What our own calculation says of some formulas."""

    confirmed: set[Place] = field(default_factory=set)
    """Those whose stored results it gives too."""
    wrong: dict[Place, tuple[Result, Result]] = field(default_factory=dict)
    """The stored and the calculated result of each that newly disagrees."""
    unverified: dict[Place, Doubt] = field(default_factory=dict)
    """Why each new stored result that it can neither confirm nor refute is in doubt."""
    errors: dict[Place, str] = field(default_factory=dict)
    """The new error that each gives, of those that are confirmed or have no stored result."""
    incalculable: dict[Place, Doubt] = field(default_factory=dict)
    """Why it gives no result, for each formula that has no stored one either."""


def judge(
    book: Book,
    changed: Collection[Place],
    affected: Collection[Place],
    earlier: EarlierVersion | None,
    exact: Container[Place] = (),
) -> Verdicts:
    """Judge the `changed` results, and those that an edit `affected` though they may be as before.

    Those in `exact` must be ours to the last few digits. The engine is not loaded if there is
    nothing to judge.
    """
    places = {*changed, *affected}
    stored = dict(stored_values(book, places))
    missing = places - stored.keys() if len(places) - len(stored) <= _MOST_MISSING else set()
    if earlier and has_placeholders(earlier.book):
        zeros = [x for x, value in stored.items() if value == 0 and x not in changed]
        for place in earlier.values_at(zeros):
            del stored[place]  # It is the placeholder that it was.
    if not (stored or missing):
        return Verdicts()
    calculator = Calculator(book, book.package.view(FormulaGraph).dependencies)
    try:
        verdicts = _verdicts(calculator, stored, missing, exact)
    finally:
        calculator.unload()
    if earlier:
        _withdraw_old_faults(verdicts, book, earlier)
    verdicts.unverified = {
        place: doubt
        for place, doubt in verdicts.unverified.items()
        if place in changed and doubt.origin not in verdicts.wrong
    }
    return verdicts


def _verdicts(
    calculator: Calculator,
    stored: dict[Place, Result],
    missing: set[Place],
    exact: Container[Place],
) -> Verdicts:
    differing, kept = calculator.disagreements, calculator.kept & stored.keys()
    had = stored_values(calculator.dependencies.book, differing)
    verdicts = Verdicts(wrong={place: (value, differing[place]) for place, value in had})
    results = calculator.results((stored.keys() - differing.keys() - kept) | missing)
    if kept:  # The calculator took these on trust. Today's date may still give them.
        calculator.update(calculator.dependencies, (), kept)
        results |= calculator.results(kept)
    for place, result in results.items():
        if isinstance(result, Doubt):
            doubts = verdicts.incalculable if place in missing else verdicts.unverified
            doubts[place] = result
        elif place in missing or _agree(stored[place], result, place in exact):
            if isinstance(result, ErrorValue):
                verdicts.errors[place] = result
            if place in stored:
                verdicts.confirmed.add(place)
        elif place in kept:
            verdicts.unverified[place] = _VOLATILE
        else:
            verdicts.wrong[place] = stored[place], result
    return verdicts


def _agree(stored: Result, calculated: Result, is_exact: bool) -> bool:
    return agree(stored, calculated, _LAST_DIGITS) if is_exact else agree(stored, calculated)


def _withdraw_old_faults(verdicts: Verdicts, book: Book, earlier: EarlierVersion) -> None:
    """Withdraw the verdicts on formulas that had the error, or disagreed, before the edit too."""
    had = earlier.values_at(verdicts.errors)
    verdicts.errors = {
        x: error for x, error in verdicts.errors.items() if not agree(had.get(x), error)
    }
    # An old result that is missing, or is a 0 and so perhaps a placeholder, may hide an error.
    suspects = [x for x in verdicts.errors if not had.get(x) or x not in verdicts.confirmed]
    results = earlier.calculated(x for x in (*verdicts.wrong, *suspects) if x not in earlier.edited)
    doubted = {place for place, result in results.items() if isinstance(result, Doubt)}
    doubted |= book.package.view(FormulaGraph).dependencies.affected_by(doubted)
    for place, error in list(verdicts.errors.items()):
        if results.get(place) == error or (place in doubted and place not in verdicts.confirmed):
            del verdicts.errors[place]
    for place in doubted & verdicts.wrong.keys():
        del verdicts.wrong[place]
        verdicts.unverified[place] = _NOT_REPRODUCED
