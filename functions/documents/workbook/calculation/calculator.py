"""Gives the result of each formula, or the reason why we have none that can be trusted."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from functions.documents.workbook.areas import Area, Place, address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation import verification
from functions.documents.workbook.calculation.failure import EngineFailure
from functions.documents.workbook.calculation.locale_check import LocaleCheck
from functions.documents.workbook.calculation.model import Model
from functions.documents.workbook.calculation.needs import unmet_need
from functions.documents.workbook.calculation.stored import agree, marked_places, stored_results
from functions.documents.workbook.calculation.unreproduced import Unreproduced
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.formulas.dependencies import Dependencies, Propagation
from functions.documents.workbook.places import places_in

_UNREPRODUCED = "had a stored result that our calculation does not reproduce"
_LOCAL = "depends on the locale (regional settings), which the file does not record"
_MOST_FAILURES_IN_A_ROW = 2


class Doubt(NamedTuple):
    """Why a formula has no result that can be trusted."""

    cause: str
    """What is wrong with `origin`, in words that follow its address."""
    origin: Place | None = None
    """The formula itself or one that it depends on. With None, `cause` is a whole clause."""

    def reason(self, place: Place | None) -> str:
        """Return a clause that says why this cell has no result."""
        if self.origin is None:
            return self.cause
        if self.origin == place:
            return f"it {self.cause}"
        return f"it depends on {address_of(*self.origin)}, which {self.cause}"


class Calculator:
    """Calculates a workbook without changing it. A failure of the engine gives a `Doubt`.

    It starts by testing the engine against the stored results, so make it from a workbook as it
    was before any edit, and tell it of later edits with `update`.
    """

    def __init__(self, book: Book, dependencies: Dependencies | None = None) -> None:
        self.dependencies = dependencies = dependencies or Dependencies(book)
        self.disagreements: dict[Place, Result] = {}
        """The engine's results that differed from the stored ones, for no reason that we know."""
        self.near_misses: set[tuple[Result, Result]] = set()
        """Each stored result that differed from the engine's only by rounding, with that one."""
        self._model: Model | None = None
        self._values: dict[Place, Result] = {}
        self._failures: list[str] = []
        self._is_current = False
        self._locales = LocaleCheck(book)
        unreproduced = set(marked_places(book))
        with self._noting_failure():
            unreproduced |= self._verify(book)
        self.unreproduced = Unreproduced(dependencies, unreproduced)
        self._locales.allow_for_unknown(dependencies, unreproduced)

    def results(self, places: Collection[Place]) -> dict[Place, Result | Doubt]:
        """Return the result of each of these formulas, or cells that an array fills."""
        self._ensure_current()
        if self._model and (unread := [x for x in places if x not in self._values]):
            with self._noting_failure():
                self._values |= self._model.values(unread)
        if self._model is None:
            return dict.fromkeys(places, self._failure)
        doubts, values = self._doubts(self._model), self._values
        return {x: doubts.get(x) or self._as_result(x, values[x]) for x in places}

    def evaluate(self, formula: str, sheet: str) -> list[list[Result]] | Doubt:
        """Return the rows of values that a formula gives, which is in no cell."""
        self._ensure_current()
        reading = self.dependencies.inputs.reading_of(formula, sheet)
        with self._noting_failure():
            if model := self._model:
                if need := unmet_need(formula, reading, model.knows):
                    return Doubt(f"it {need}")
                doubts = (x for place, x in self._doubts(model).items() if reading.holds(place))
                return next(doubts, None) or model.evaluate(formula, sheet)
        return self._failure

    @property
    def spills(self) -> dict[Place, Area]:
        """The cells that each dynamic array of several values fills."""
        self._ensure_current()
        return self._model.spills if self._model else {}

    @property
    def kept(self) -> set[Place]:
        """The formulas whose stored results were used without being checked."""
        return self._model.pinned if self._model else set()

    def unload(self) -> None:
        """Free the engine. The next `update` loads the workbook again, whatever its structure."""
        if self._model:
            self._model.close()
        self._model = None

    def update(
        self, dependencies: Dependencies, written: Collection[Place], affected: Collection[Place]
    ) -> None:
        """Calculate again, after these cells were written and saved."""
        self.dependencies, self._is_current, self._values = dependencies, True, {}
        self.unreproduced.update(dependencies, written)
        if len(self._failures) >= _MOST_FAILURES_IN_A_ROW:
            return
        with self._noting_failure():
            if self._model:
                self._model.update(dependencies, written, affected)
                self._values = self._model.values(affected)
            else:
                self._model = Model(dependencies.book, dependencies, self._locales.locale, affected)
                self._values = self._model.values(self.dependencies.all_places())
            self._examine(self._model)
            self._failures.clear()

    def _ensure_current(self) -> None:
        if not self._is_current:
            self.update(self.dependencies, (), ())

    @property
    def _failure(self) -> Doubt:
        return Doubt(f"our calculation failed: {self._failures[-1]}")

    def _verify(self, book: Book) -> set[Place]:
        """Calculate the workbook if it stores any result, and return the formulas that differ."""
        if not (stored := stored_results(book, places := self.dependencies.all_places())):
            return set()
        self._is_current = True
        self._model = model = Model(book, self.dependencies, self._locales.locale)
        self._locales.narrow(model, stored)
        self._values = model.values(places)
        self._examine(model, verified=stored)
        self.disagreements = verification.disagreements(model, stored, self._values)
        pairs = ((result, self._values[place]) for place, result in stored.items())
        self.near_misses = {(old, new) for old, new in pairs if old != new and agree(old, new)}
        return verification.unreproduced(model, stored, self.disagreements)

    def _examine(self, model: Model, verified: Collection[Place] = ()) -> None:
        """Look for reasons to doubt the latest values. Those `verified` need no locale's check."""
        model.examine(self._values, verified)
        varying = self._locales.varying(model, self._values.keys() - verified)
        model.doubts = dict.fromkeys(varying, _LOCAL) | model.doubts

    def _doubts(self, model: Model) -> dict[Place, Doubt]:
        """Return the formulas that are in doubt, and all the cells that depend on them."""
        causes = dict.fromkeys(self.unreproduced, _UNREPRODUCED) | model.doubts
        doubts = {place: Doubt(cause, place) for place, cause in causes.items()}
        propagation = Propagation(self.dependencies)
        for origin in sorted(causes):
            new = [origin]
            while new:
                new += [cell for place in new for cell in self._filled_from(place)]
                doubts |= {place: doubts[origin] for place in new if place not in doubts}
                new = propagation.follow(new)
        return doubts

    def _filled_from(self, place: Place) -> list[Place]:
        """Return the cells that an array in this cell fills, in the file or in the engine."""
        block = self.dependencies.block_at(place)
        cells = self.dependencies.places_of(block) if block and block.fills else []
        if place in self.spills:
            cells = cells + places_in(place[0], self.spills[place])
        return cells

    def _as_result(self, place: Place, value: Result) -> Result:
        """Return what Excel shows for the engine's value. A formula's result is never blank."""
        if value is not None:
            return value
        return ErrorValue("#CALC!") if self.dependencies.block_at(place) else 0.0

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except EngineFailure as failure:
            self.unload()
            self._failures.append(str(failure))
