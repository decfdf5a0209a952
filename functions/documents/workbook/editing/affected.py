"""Finds the results that a helper's changes can affect."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial

from functions.documents.workbook.areas import Place
from functions.documents.workbook.calculation.needs import (
    SKIPPING_HIDDEN_ROWS,
    depends_on_position,
    is_volatile,
    uses_date,
)
from functions.documents.workbook.calculation.stored import VALUE_ERROR, stored_results
from functions.documents.workbook.editing.changes import Changes
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.dependencies import Dependencies, Propagation
from functions.documents.workbook.formulas.inputs import Reading
from functions.documents.workbook.pivots import PivotSources

_OF_SHEETS = {"SHEET", "SHEETS", "INDIRECT", "CELL", "FORMULATEXT"}


class Affected:
    """The formulas, and the cells that arrays fill, whose results must be worked out again."""

    def __init__(self, dependencies: Dependencies, changes: Changes) -> None:
        self.places: set[Place] = set()
        self.volatile: set[Place] = set()
        """Those that use today's date or random numbers."""
        self._dependencies = dependencies
        self._propagation = Propagation(dependencies)
        if changes.affects_everything or changes.is_structural:
            self.add(dependencies.places_where(partial(_is_reached, changes)))
        if changes.moves:
            self.add(self._blocked_arrays())
        self.add(self._propagation.follow((), changes.grown_tables))
        self.follow(changes.written | changes.affected)
        self._add_pivot_readers(changes)
        self._add_volatile_inputs()

    def follow(self, changed: Collection[Place]) -> None:
        """Add the formulas in these cells, and all that depends on the cells."""
        self.add(x for place in changed for x in self._filled_from(place))
        self.add(self._blocked_arrays_near(changed))
        self.places.update(self._propagation.follow(changed))

    def add(self, places: Iterable[Place]) -> None:
        """Add these results, and all that depends on them."""
        new = {x for place in places for x in self._filled_from(place) or [place]} - self.places
        self.places |= new
        self.places.update(self._propagation.follow(new))

    def _filled_from(self, place: Place) -> list[Place]:
        block = self._dependencies.block_at(place)
        return self._dependencies.places_of(block, [place[1]]) if block else []

    def _blocked_arrays(self) -> list[Place]:
        """Return the dynamic arrays that may be waiting for room to spill."""
        firsts = self._dependencies.first_cells_of_spills()
        stored = stored_results(self._dependencies.book, firsts)
        return [each for each in firsts if stored.get(each) in (None, VALUE_ERROR, "#SPILL!")]

    def _blocked_arrays_near(self, changed: Collection[Place]) -> Iterator[Place]:
        """Yield those of the `_blocked_arrays` that could spill into one of these cells."""
        corners: dict[str, tuple[int, int]] = {}
        for sheet, row, column in changed:
            last_row, last_column = corners.get(sheet, (0, 0))
            corners[sheet] = max(row, last_row), max(column, last_column)
        if not corners:
            return
        for sheet, row, column in self._blocked_arrays():
            last_row, last_column = corners.get(sheet, (0, 0))
            if row <= last_row and column <= last_column:
                yield sheet, row, column

    def _add_pivot_readers(self, changes: Changes) -> None:
        """Add the formulas that read a pivot table, if the source of one changes."""
        if readers := self._dependencies.places_where(lambda _, x: "GETPIVOTDATA" in x.functions):
            changed = self.places | changes.written | changes.affected
            if PivotSources(self._dependencies.book).are_reached(changed, changes.grown_tables):
                self.add(readers)

    def _add_volatile_inputs(self) -> None:
        """Add the date and random formulas, if an affected result needs new values of them.

        No result is worked out from the date on which the file was saved. One random number is as
        good as another, so a plain formula keeps the one that it has stored.
        """
        if not self.places:
            return
        dependencies = self._dependencies
        volatile = set(dependencies.places_where(is_volatile))
        dated = set(dependencies.places_where(uses_date))
        plain = [x for x in volatile if (block := dependencies.block_at(x)) and block.is_plain]
        unstored = volatile - dated - stored_results(dependencies.book, plain).keys()
        for group in (dated, unstored):
            if (others := group - self.places) and self.places & dependencies.affected_by(others):
                self.add(others)
        self.volatile = volatile & self.places


def _is_reached(changes: Changes, block: Block, reading: Reading) -> bool:
    """Return whether a formula is affected by a change that is not to any cell."""
    if changes.affects_everything or not reading.names.isdisjoint(changes.names):
        return True
    functions = reading.functions
    if (changes.moves and functions & _OF_SHEETS) or (changes.names and "INDIRECT" in functions):
        return True
    if functions & SKIPPING_HIDDEN_ROWS and reading.sheets & changes.sheets_with_hidden_rows:
        return True
    rearranged = changes.rearranged_sheets
    return depends_on_position(block, reading) and bool({block.sheet, *reading.sheets} & rearranged)
