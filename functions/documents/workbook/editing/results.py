"""Brings the stored results up to date after each helper, or clears those that are in doubt."""

from collections.abc import Collection
from dataclasses import dataclass, field

from functions.documents.opc.package import Package
from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.calculator import Calculator, Doubt
from functions.documents.workbook.calculation.stored import (
    as_stored,
    has_placeholders,
    stored_results,
    stored_values,
)
from functions.documents.workbook.calculation.storing import mark_unreproduced, store_results
from functions.documents.workbook.calculation.values import ErrorValue
from functions.documents.workbook.editing.affected import Affected
from functions.documents.workbook.editing.calculation_settings import declare_calculated
from functions.documents.workbook.editing.changes import Changes
from functions.documents.workbook.editing.spans import resize_arrays
from functions.documents.workbook.formulas.dependencies import Dependencies
from functions.documents.workbook.places import places_in


@dataclass
class Outcome:
    """What became of the results that one helper affected."""

    calculated: list[Place] = field(default_factory=list)
    doubts: dict[Place, Doubt] = field(default_factory=dict)
    """The cells that are left without a result."""
    changed: set[Place] = field(default_factory=set)
    """The cells that now store something else."""
    volatile: Collection[Place] = ()
    """The calculated formulas that use today's date or random numbers."""
    modern_errors: dict[Place, ErrorValue] = field(default_factory=dict)
    """The results such as #SPILL!, which a cell stores as #VALUE!."""
    resized: set[Place] = field(default_factory=set)
    """The first cells of the dynamic arrays that now fill another range."""


class Results:
    """The stored results of a workbook's formulas, through a chain of edits.

    The engine is loaded when an edit first affects a formula, and then serves the whole chain.
    """

    def __init__(self, package: Package) -> None:
        self._original = package.snapshot()
        self._dependencies: Dependencies | None = None
        self._calculator: Calculator | None = None
        self._pending = Changes()
        """What has changed since the engine last calculated."""

    def update(self, book: Book, changes: Changes) -> Outcome:
        """Store the results that some saved changes affect."""
        dependencies = self._index(book, changes)
        self._pending.add(changes)
        affected = Affected(dependencies, changes)
        if not affected.places:
            return Outcome()
        calculator = self._calculated(dependencies, affected)
        outcome = _store(calculator, affected.places)
        outcome.volatile = affected.volatile - outcome.doubts.keys()
        if has_placeholders(book) and not _has_zero_besides(dependencies, affected.places):
            declare_calculated(book)
        return outcome

    def _index(self, book: Book, changes: Changes) -> Dependencies:
        """Return the index of the formulas, with these changes taken in."""
        if self._dependencies is None or changes.moves or changes.names:
            self._dependencies = Dependencies(book)
        elif changes.has_changed_formulas or changes.grown_tables:
            self._dependencies.update(changes.written, changes.grown_tables)
        return self._dependencies

    def _calculated(self, dependencies: Dependencies, affected: Affected) -> Calculator:
        """Return the calculator, with the new results. Add the cells that arrays now spill into."""
        changes, self._pending = self._pending, Changes()
        if self._calculator is None:
            is_other = changes.is_structural or changes.has_changed_formulas or changes.grown_tables
            original = Package(self._original).view(Book)
            self._calculator = Calculator(original, None if is_other else dependencies)
        calculator = self._calculator
        for new_place in changes.moves:
            calculator.unreproduced.move(new_place)
        if changes.is_structural:
            calculator.unload()
        calculator.update(dependencies, changes.written, affected.places)
        while spilled := _newly_spilled(calculator, affected.places):
            affected.add(spilled)
            calculator.update(dependencies, (), affected.places)
        return calculator


def _has_zero_besides(dependencies: Dependencies, calculated: set[Place]) -> bool:
    """Return whether any other formula has a stored 0, which may be a placeholder."""
    others = (x for x in dependencies.all_places() if x not in calculated)
    return any(value == 0 for _, value in stored_values(dependencies.book, others))


def _newly_spilled(calculator: Calculator, affected: set[Place]) -> set[Place]:
    """Return the further cells that spills affect: those they now fill, and arrays in their way."""
    dependencies, spills = calculator.dependencies, calculator.spills
    others = [
        first
        for first in dependencies.first_cells_of_spills()
        if first not in affected
        and (block := dependencies.block_at(first))
        and block.fills != spills.get(first)
    ]
    results = calculator.results(stored_results(dependencies.book, others)) if others else {}
    found = {first for first, result in results.items() if not isinstance(result, Doubt)}
    for first in spills.keys() & affected:
        found.update(places_in(first[0], spills[first]))
    return found - affected


def _store(calculator: Calculator, affected: set[Place]) -> Outcome:
    """Store the calculator's results in these cells, and clear those that it doubts."""
    dependencies, results = calculator.dependencies, calculator.results(affected)
    outcome = Outcome(doubts={x: each for x, each in results.items() if isinstance(each, Doubt)})
    values = {x: None if isinstance(each, Doubt) else each for x, each in results.items()}
    arrays = [x for x in dependencies.first_cells_of_spills() if values.get(x) is not None]
    outcome.resized, vacated = _fit_arrays(calculator, arrays)
    values |= dict.fromkeys(vacated)
    outcome.changed.update(store_results(dependencies.book, values, calculator.near_misses))
    mark_unreproduced(
        dependencies.book, [each for each in calculator.unreproduced if each in affected]
    )
    dependencies.update(outcome.resized)
    outcome.calculated = [place for place, value in values.items() if value is not None]
    errors = {x: value for x, value in values.items() if isinstance(value, ErrorValue)}
    outcome.modern_errors = {x: error for x, error in errors.items() if as_stored(error) != error}
    return outcome


def _fit_arrays(calculator: Calculator, firsts: list[Place]) -> tuple[set[Place], set[Place]]:
    """Give dynamic arrays their new ranges. Return those that changed, and the cells they left."""
    dependencies, resized = calculator.dependencies, {}
    old_cells: set[Place] = set()
    for first in firsts:
        block = dependencies.block_at(first)
        if block and block.fills != (area := calculator.spills.get(first)):
            resized[first] = area or Area.of_cell(*first[1:])
            old_cells.update(dependencies.places_of(block) if block.fills else ())
    resize_arrays(dependencies.book, resized)
    new_cells = (cell for first, area in resized.items() for cell in places_in(first[0], area))
    return set(resized), old_cells.difference(new_cells)
