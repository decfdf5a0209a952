"""A workbook in the engine, and the formulas whose results the engine cannot be trusted with."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from functions.documents.workbook.areas import LAST_COLUMN, Area, Place, address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.engine import Engine
from functions.documents.workbook.calculation.failure import EngineFailure
from functions.documents.workbook.calculation.limits import CIRCULAR, beyond_limits, circular
from functions.documents.workbook.calculation.needs import is_volatile, unmet_need
from functions.documents.workbook.calculation.stored import stored_results
from functions.documents.workbook.calculation.text_dates import TextDates
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.dependencies import Dependencies
from functions.documents.workbook.formulas.inputs import Reading

_BLOCKED = ErrorValue("#SPILL!")
_UNREADABLE = "has a formula that our calculation cannot read"
_MOST_NEW_CELLS = 100_000


class Model:
    """A calculated workbook. Any method may raise `EngineFailure`, after which it is of no use.

    A formula that we cannot calculate, or that is volatile, keeps its stored result
    until an edit affects it. So what reads it can still be calculated, and checked.
    """

    def __init__(
        self, book: Book, dependencies: Dependencies, locale: str, affected: Collection[Place] = ()
    ) -> None:
        self.dependencies = dependencies
        self.doubts: dict[Place, str] = {}
        """Why a formula cannot be trusted, in words that follow its address."""
        self.spills: dict[Place, Area] = {}
        """The cells that each dynamic array of several values fills, by its first cell."""
        self.pinned: set[Place] = set()
        """The formulas that the engine takes for constants."""
        self._book, self._locale = book, locale
        self._text_dates = TextDates(book)
        self._unsettled: list[Place] = []
        self._engine = Engine(book, locale)
        self.knows = cache(self._engine.knows)
        self._keep_unaffected(affected)

    def pin(self, results: Mapping[Place, Result]) -> None:
        """Give some formulas these results until an edit affects them, and calculate."""
        self.pinned.update(results)
        self._engine.pin(results)
        self._calculate()

    def update(
        self, dependencies: Dependencies, written: Collection[Place], affected: Collection[Place]
    ) -> None:
        """Take in the cells that were written, and calculate the results that this affects."""
        self.dependencies, self._book = dependencies, dependencies.book
        released = {each for each in self.pinned if each in affected or each in written}
        self.pinned -= released
        self.doubts = {place: cause for place, cause in self.doubts.items() if place not in written}
        self._text_dates.update(self._book, written)
        self._engine.update(self._book, released.union(written))
        self._keep_unaffected(affected)

    def use_locale(self, locale: str) -> None:
        """Calculate with the regional settings of this locale."""
        if locale != self._locale:
            self._locale = locale
            self._engine.set_locale(locale)
            self._calculate()

    def values(self, places: Collection[Place]) -> dict[Place, Result]:
        """Return the engine's result for each of these cells."""
        return dict(zip(places, self._engine.values(places), strict=True))

    def values_in(
        self, locales: Iterable[str], places: Collection[Place]
    ) -> dict[str, dict[Place, Result]]:
        """Return the `values` that these cells would have in each of some locales."""
        usual, found = self._locale, {}
        for locale in locales:
            self.use_locale(locale)
            found[locale] = self.values(places)
        self.use_locale(usual)
        return found

    def evaluate(self, formula: str, sheet: str) -> list[list[Result]]:
        """Return the rows of values that a formula gives, where it has room to spill."""
        translated = self._engine.translator.definition(formula)
        return self._engine.evaluate((sheet, 1, LAST_COLUMN // 2), translated)

    def text_date_readers(self) -> set[Place]:
        """Return the results that depend on a date in text, whose day may come first."""
        return self._text_dates.readers(self.dependencies)

    def examine(self, values: Mapping[Place, Result], verified: Collection[Place] = ()) -> None:
        """Bring `doubts` up to date for the cells that have these `values`.

        A mere suspicion is dropped for those that will be `verified` against a stored result.
        """
        doubts = {place: cause for place, cause in self.doubts.items() if place not in values}
        suspected = beyond_limits(self._engine, self.dependencies, values)
        doubts |= {place: cause for place, cause in suspected if place not in verified}
        doubts |= {place: CIRCULAR for place in self._unsettled if place in values}
        doubts |= circular(self._engine, self.dependencies, values)
        for block, reading in self.dependencies.blocks.items():
            if need := unmet_need(block.formula, reading, self.knows):
                places = (x for x in self.dependencies.places_of(block) if x not in self.pinned)
                doubts |= dict.fromkeys(places, need)
        self.doubts = dict.fromkeys(self._engine.unreadable - self.pinned, _UNREADABLE) | doubts

    def close(self) -> None:
        """Free the engine's memory."""
        self._engine.close()

    def _keep_unaffected(self, affected: Collection[Place]) -> None:
        """Calculate, with the stored results of the formulas that the engine cannot reproduce."""
        kept = set(self.dependencies.places_where(self._keeps_result)) - self.pinned
        self.pin(stored_results(self._book, kept.difference(affected)))

    def _keeps_result(self, block: Block, reading: Reading) -> bool:
        """Return whether the engine cannot be expected to give a plain formula's stored result."""
        is_beyond_us = is_volatile(block, reading) or unmet_need(block.formula, reading, self.knows)
        return block.is_plain and bool(is_beyond_us)

    def _calculate(self) -> None:
        self._engine.calculate()
        if unordered := set(self.dependencies.places_where(_reads_unnamed_cells)) - self.pinned:
            self._unsettled = self._engine.settle(unordered)
        self.spills = self._engine.spills(self.dependencies.first_cells_of_spills())
        for first, area in self.spills.items():
            self._check_growth(first, area)
        # The engine lets an array spill over a table, and Excel does not.
        if blocked := [x for x in self.spills if x not in self.pinned and self._reaches_table(x)]:
            self.pin(dict.fromkeys(blocked, _BLOCKED))

    def _check_growth(self, first: Place, area: Area) -> None:
        """Refuse a spill that would add more cells to the file than can be written in good time."""
        block = self.dependencies.block_at(first)
        if area.size - (block.fills.size if block and block.fills else 0) > _MOST_NEW_CELLS:
            raise EngineFailure(
                f"{address_of(*first)} spills into {area.size:,} cells, and one edit may add up "
                f"to {_MOST_NEW_CELLS:,} to a spill"
            )

    def _reaches_table(self, first: Place) -> bool:
        tables = self._book.tables_on(first[0])
        return any(each.area.overlaps(self.spills[first]) for each in tables)


def _reads_unnamed_cells(_: Block, reading: Reading) -> bool:
    """Return whether the engine may calculate a formula before some of the cells that it reads."""
    is_offset = not reading.functions.isdisjoint(("OFFSET", "INDIRECT"))
    return reading.is_stretching or (reading.joins_ranges and is_offset)
