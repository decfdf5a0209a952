"""Brings the stored results up to date after each helper, or clears those that are in doubt."""

from collections.abc import Collection
from dataclasses import dataclass, field

from functions.documents.opc.package import Package
from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.calculator import Calculator, Doubt
from functions.documents.workbook.calculation.engine import ErrorValue, Result
from functions.documents.workbook.editing.affected import Affected
from functions.documents.workbook.editing.changes import Changes
from functions.documents.workbook.editing.spans import resize_array
from functions.documents.workbook.editing.storing import mark, store_results
from functions.documents.workbook.formulas.blocks import places_in
from functions.documents.workbook.formulas.dependencies import Dependencies


@dataclass
class Outcome:
    """What became of the results that one helper affected."""

    calculated: list[Place] = field(default_factory=list)
    doubts: dict[Place, Doubt] = field(default_factory=dict)
    """The cells that are left without a result."""
    changed: set[Place] = field(default_factory=set)
    """The cells that now store something else."""
    volatile: Collection[Place] = ()
    """The calculated formulas that use the date or chance."""
    blocked: list[Place] = field(default_factory=list)
    """The dynamic arrays that have no room to spill."""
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
        self._untold = Changes()
        """What has changed since the engine last calculated."""

    def update(self, book: Book, changes: Changes) -> Outcome:
        """Store the results that some saved changes affect."""
        dependencies = self.dependencies(book, changes)
        self._untold.add(changes)
        affected = Affected(dependencies, changes)
        if not affected.places:
            return Outcome()
        calculator = self._calculated(dependencies, affected)
        results = calculator.results(affected.places)
        outcome = Outcome()
        stored = _as_stored(results, outcome)
        for first in dependencies.first_cells_of_spills():
            if first in results and first not in outcome.doubts:
                stored |= dict.fromkeys(_fit_to_spill(calculator, first, outcome))
        outcome.changed.update(store_results(book, stored))
        mark(book, [each for each in calculator.unreproduced if each in results])
        dependencies.update(outcome.resized)
        outcome.calculated = [place for place, result in stored.items() if result is not None]
        outcome.volatile = affected.volatile - outcome.doubts.keys()
        return outcome

    def dependencies(self, book: Book, changes: Changes) -> Dependencies:
        """Return the index of the formulas, with these changes taken in."""
        if self._dependencies is None or changes.moves or changes.names:
            self._dependencies = Dependencies(book)
        elif changes.has_changed_formulas or changes.grown_tables:
            self._dependencies.update(changes.written, changes.grown_tables)
        return self._dependencies

    def _calculated(self, dependencies: Dependencies, affected: Affected) -> Calculator:
        """Return the calculator, with the new results. Add the cells that arrays now spill into."""
        changes, self._untold = self._untold, Changes()
        if self._calculator is None:
            is_other = changes.is_structural or changes.has_changed_formulas or changes.grown_tables
            original = Book(Package(self._original))
            self._calculator = Calculator(original, None if is_other else dependencies)
        calculator = self._calculator
        for new_place in changes.moves:
            calculator.move(new_place)
        if changes.is_structural or changes.grown_tables:
            calculator.move(lambda place: place)
        calculator.update(dependencies, changes.written, affected.places)
        while spilled := _newly_spilled(calculator, affected.places):
            affected.places |= spilled
            affected.follow(spilled)
            calculator.update(dependencies, (), affected.places)
        return calculator


def _newly_spilled(calculator: Calculator, affected: set[Place]) -> set[Place]:
    spills = [(first[0], area) for first, area in calculator.spills.items() if first in affected]
    return {cell for each in spills for cell in places_in(*each)} - affected


def _as_stored(results: dict[Place, Result | Doubt], outcome: Outcome) -> dict[Place, Result]:
    """Return what to store in each cell, and record the doubts."""
    outcome.doubts = {x: result for x, result in results.items() if isinstance(result, Doubt)}
    return {x: None if isinstance(result, Doubt) else result for x, result in results.items()}
