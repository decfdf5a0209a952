"""A workbook in the engine, and the formulas whose results the engine cannot be trusted with."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache

from functions.documents.workbook.areas import LAST_COLUMN, Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.engine import Engine, Result
from functions.documents.workbook.calculation.limits import CIRCULAR, beyond_limits, circular
from functions.documents.workbook.calculation.locales import ENGLISH, may_differ_in
from functions.documents.workbook.calculation.needs import is_volatile, unmet_need
from functions.documents.workbook.calculation.stored import agree, stored_results
from functions.documents.workbook.calculation.text_dates import DAY_FIRST, TextDates
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.dependencies import Dependencies
from functions.documents.workbook.formulas.inputs import Reading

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
        self._text_dates = TextDates(book)
        self._unsettled: list[Place] = []
        self.fixed: set[Place] = set()
        """The formulas that keep their stored results."""
        self.fix(stored_results(book, [x for x in self._uncalculable() if x not in affected]))

    def fix(self, results: Mapping[Place, Result]) -> None:
        """Give some plain formulas these results until an edit affects them, and calculate."""
        self.fixed.update(results)
        self._engine.fix(results)
        self._calculate()

    def update(self, written: Collection[Place], affected: Collection[Place]) -> None:
        """Take in the cells that were written, and calculate the results that this affects."""
        released = {each for each in self.fixed if each in affected or each in written}
        self.fixed -= released
        self._text_dates.update(self.dependencies.book, written)
        self._engine.update(self.dependencies.book, released.union(written))
        self._calculate()
        for place in written:
            self.doubts.pop(place, None)

    def values(self, places: Collection[Place]) -> dict[Place, Result]:
        """Return the engine's result for each of these cells."""
        return dict(zip(places, self._engine.values(list(places)), strict=True))

    def local_places(self) -> list[Place]:
        """Return the results that may differ between the `locales`."""
        others = [each for each in self.locales if each != ENGLISH]
        if len(self.locales) == 1:
            return []
        return self.dependencies.places_where(
            lambda block, reading: any(may_differ_in(each, block, reading) for each in others)
        )

    def values_by_locale(
        self, places: Collection[Place], others: Iterable[str] = ()
    ) -> dict[str, dict[Place, Result]]:
        """Return the `values` of these cells in the first locale, and in these or all others."""
        first = self.locales[0]
        found = {first: self.values(places)}
        for locale in others or self.locales[1:]:
            self._calculate_in(locale)
            found[locale] = self.values(places)
        self._calculate_in(first)
        return found

    def evaluate(self, formula: str, sheet: str) -> list[list[Result]]:
        """Return the rows of values that a formula gives, where it has room to spill."""
        return self._engine.evaluate((sheet, 1, LAST_COLUMN // 2), formula)

    def narrow_locales(self, locales: list[str]) -> None:
        """Rule out all locales but these."""
        if locales[0] != self.locales[0]:
            self._calculate_in(locales[0])
        self.locales = locales

    def examine(self, values: Mapping[Place, Result], verified: Collection[Place] = ()) -> None:
        """Bring `spills` up to date, and the `doubts` of the cells that have these `values`.

        A mere suspicion is dropped for those that will be `verified` against a stored result.
        """
        self.spills = self._engine.spills(self.dependencies.first_cells_of_spills())
        self.doubts = {place: cause for place, cause in self.doubts.items() if place not in values}
        self.doubts |= dict.fromkeys(self._varying_by_locale(values, verified), _LOCAL)
        suspected = beyond_limits(self._engine, self.dependencies, values)
        self.doubts |= {place: cause for place, cause in suspected if place not in verified}
        self.doubts |= {x: CIRCULAR for x in self._unsettled if x in values}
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
        unverified = values.keys() - verified
        yield from self._varying(unverified.intersection(self.local_places()))
        if self.locales[0] == ENGLISH:
            readers = self._text_dates.readers(self.dependencies)
            yield from self._varying(unverified & readers, [DAY_FIRST])

    def _varying(self, places: set[Place], locales: Iterable[str] = ()) -> list[Place]:
        if not places:
            return []
        first, *others = self.values_by_locale(places, locales).values()
        return [x for x in places if not all(agree(first[x], each[x]) for each in others)]

    def _calculate_in(self, locale: str) -> None:
        self._engine.set_locale(locale)
        self._calculate()

    def _calculate(self) -> None:
        self._engine.calculate()
        if unordered := set(self.dependencies.places_where(_reads_unnamed_cells)) - self.fixed:
            self._unsettled = self._engine.settle(unordered)


def _reads_unnamed_cells(_: Block, reading: Reading) -> bool:
    """Return whether the engine may calculate a formula before some of the cells that it reads."""
    is_offset = not reading.functions.isdisjoint(("OFFSET", "INDIRECT"))
    return reading.is_stretching or (reading.joins_ranges and is_offset)
