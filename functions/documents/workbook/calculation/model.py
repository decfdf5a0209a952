"""A workbook in the engine, and the formulas whose results the engine cannot be trusted with."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache

from functions.documents.workbook.areas import LAST_COLUMN, Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.engine import Engine, Result
from functions.documents.workbook.calculation.limits import beyond_limits, circular
from functions.documents.workbook.calculation.locales import may_depend_on_locale
from functions.documents.workbook.calculation.needs import is_volatile, unmet_need
from functions.documents.workbook.calculation.stored import agree, stored_results
from functions.documents.workbook.formulas.dependencies import Dependencies

_LOCAL = "depends on the locale (regional settings), which the file does not record"


class Model:
    """A calculated workbook. Any method may raise `EngineFailure`, after which it is of no use.

    A formula that we cannot calculate, or that uses the date or chance, keeps its stored result
    until an edit affects it. So what reads it can still be calculated, and checked.
    """

    def __init__(
        self,
        book: Book,
        dependencies: Dependencies,
        locales: list[str],
        affected: Collection[Place] = (),
    ) -> None:
        self.dependencies = dependencies
        self.locales = locales
        """Those that the workbook may be meant for. Results are given for the first."""
        self.doubts: dict[Place, str] = {}
        """Why a formula cannot be trusted, in words that follow its address."""
        self.spills: dict[Place, Area] = {}
        """The cells that each dynamic array of several values fills, by its first cell."""
        self._engine = Engine(book, locales[0])
        self.knows = cache(self._engine.knows)
        self.fixed: set[Place] = set()
        """The formulas that keep their stored results."""
        self.fix(stored_results(book, [x for x in self._uncalculable() if x not in affected]))

    def fix(self, results: Mapping[Place, Result]) -> None:
        """Give some plain formulas these results until an edit affects them, and calculate."""
        self.fixed.update(results)
        self._engine.fix(results)
        self._engine.calculate()

    def update(self, written: Collection[Place], affected: Collection[Place]) -> None:
        """Take in the cells that were written, and calculate the results that this affects."""
        released = {each for each in self.fixed if each in affected or each in written}
        self.fixed -= released
        self._engine.update(self.dependencies.book, released.union(written))
        self._engine.calculate()
        for place in written:
            self.doubts.pop(place, None)
            self.spills.pop(place, None)

    def values(self, places: Collection[Place]) -> dict[Place, Result]:
        """Return the engine's result for each of these cells."""
        return dict(zip(places, self._engine.values(list(places)), strict=True))

    def values_in(self, locale: str, places: Collection[Place]) -> dict[Place, Result]:
        """Like `values`, but with the regional settings of another locale."""
        if locale == self.locales[0]:
            return self.values(places)
        self._calculate_in(locale)
        values = self.values(places)
        self._calculate_in(self.locales[0])
        return values

    def evaluate(self, formula: str, sheet: str) -> list[list[Result]]:
        """Return the rows of values that a formula gives, where it has room to spill."""
        return self._engine.evaluate((sheet, 1, LAST_COLUMN // 2), formula)

    def narrow_locales(self, locales: list[str]) -> None:
        """Rule out all locales but these."""
        if locales[0] != self.locales[0]:
            self._calculate_in(locales[0])
        self.locales = locales

    def examine(self, values: Mapping[Place, Result], verified: Collection[Place] = ()) -> None:
        """Bring `doubts` and `spills` up to date for these cells, given their `values`.

        A mere suspicion is dropped for those that will be `verified` against a stored result.
        """
        for known in (self.doubts, self.spills):
            for place in [each for each in known if each in values]:
                del known[place]
        dynamic = [x for x in self.dependencies.first_cells_of_spills() if x in values]
        self.spills |= self._engine.spills(dynamic)
        self.doubts |= dict.fromkeys(self._varying_by_locale(values, verified), _LOCAL)
        suspected = beyond_limits(self._engine, self.dependencies, values)
        self.doubts |= {place: cause for place, cause in suspected if place not in verified}
        self.doubts |= circular(self._engine, self.dependencies, values)
        for block, reading in self.dependencies.blocks.items():
            if need := unmet_need(block.formula, reading, self.knows):
                places = (x for x in self.dependencies.places_of(block) if x not in self.fixed)
                self.doubts |= dict.fromkeys(places, need)

    def close(self) -> None:
        """Free the engine's memory."""
        self._engine.close()

    def _uncalculable(self) -> list[Place]:
        """Return the plain formulas whose stored results the engine cannot be expected to give."""
        return self.dependencies.places_where(
            lambda block, reading: (
                block.is_plain
                and (is_volatile(block, reading) or unmet_need(block.formula, reading, self.knows))
            )
        )

    def _varying_by_locale(
        self, values: Mapping[Place, Result], verified: Collection[Place]
    ) -> Iterator[Place]:
        if len(self.locales) == 1:
            return
        local = self.dependencies.places_where(may_depend_on_locale)
        places = [each for each in local if each in values and each not in verified]
        for locale in self.locales[1:] if places else ():
            others = self.values_in(locale, places)
            yield from (place for place in places if not agree(values[place], others[place]))

    def _calculate_in(self, locale: str) -> None:
        self._engine.set_locale(locale)
        self._engine.calculate()
