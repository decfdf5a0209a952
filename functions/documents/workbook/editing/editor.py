"""Changes cells, and then puts right all that depends on them."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property

from functions.documents.editing.notes import Routine
from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.areas import Area, Place, cell_name
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.editing import values
from functions.documents.workbook.editing.notes import Sources, is_protected
from functions.documents.workbook.editing.results import Results
from functions.documents.workbook.editing.spans import SharedFormula, Spans
from functions.documents.workbook.editing.styles import Aspects, Styles
from functions.documents.workbook.editing.tables import check_table_references, update_tables
from functions.documents.workbook.editing.texts import TextIndex
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.strings import escaped, unescaped
from ontology.values import native


@dataclass
class _Changes:
    """What one helper has done so far."""

    written: dict[Place, Element] = field(default_factory=dict)
    restyled: dict[Place, Element] = field(default_factory=dict)
    new_formulas: dict[Place, str] = field(default_factory=dict)
    grown_tables: set[str] = field(default_factory=set)
    arrays: set[tuple[str, Area]] = field(default_factory=set)
    shared_formulas: list[tuple[str, SharedFormula]] = field(default_factory=list)
    affected: set[Place] = field(default_factory=set)
    has_overwritten_formula: bool = False
    has_moved_cells: bool = False

    def move(self, new_place: Callable[[Place], Place | None]) -> None:
        """Give every recorded cell its place after a change of structure."""
        self.written = {new: x for old, x in self.written.items() if (new := new_place(old))}
        self.restyled = {new: x for old, x in self.restyled.items() if (new := new_place(old))}
        self.affected = {new for old in self.affected if (new := new_place(old))}
        self.has_moved_cells = True


class BookEditor:
    """Edits a workbook. Get it with `package.view(BookEditor)`, write cells, and call `finish`.

    It keeps itself and its `Book` up to date, so a helper passes `KEPT_CURRENT` to `Edit.result`,
    and the next helper in a chain parses and indexes nothing again.
    """

    def __init__(self, package: Package) -> None:
        if package.kind != "workbook":
            raise CannotEdit(f"{package.label} is a {package.kind}, which has no cells.")
        self._changes = _Changes()
        self._notes: list[str] = []
        self._read(package)

    def _read(self, package: Package) -> None:
        self.book = package.view(Book)
        """The workbook as it is now. `cells_moved` replaces it."""
        self.texts = TextIndex(self.book)
        self._styles = Styles(self.book)
        self._values = values.Values(self.book, self._styles)
        self._results = Results(self.book)
        self._spans: dict[str, Spans] = {}
        self._sources: Sources | None = None

    def put(self, place: Place, value: object) -> None:
        """Write a value, a `Formula` or None. A cell that holds the value already is left alone."""
        value = native(value)
        if self._holds(place, value):
            return
        if not values.is_missing(value):
            self.spans(place[0]).check_not_merged(*place[1:])
        self._values.write(cell := self._overwritten(place), place, value)
        if (formula := cell.find("{*}f")) is not None:
            self._changes.new_formulas[place] = unescaped(formula.text or "")

    def put_string(self, place: Place, string: Element) -> None:
        """Write a string element, which keeps the formatting of its runs."""
        values.put_string(self._overwritten(place), place, string)

    def fill_down(self, source: Cell, row: int) -> None:
        """Copy a cell's value or formula to another row of its column."""
        cell = self._overwritten((source.sheet, row, source.column))
        values.clear(cell)
        if source.formula is None:
            cell[:] = map(deepcopy, source.element)
        else:
            formula = shifted(self.book.formula_of(source) or "", row - source.row)
            (element := values.add_child(cell, "f")).text = escaped(formula.removeprefix("="))
            if source.formula.get("t") == "array":
                element.attrib.update({"t": "array", "ref": cell_name(row, source.column)})
            self._results.ask_for_calculation()
        for name in ("t", "vm") if source.formula is None else ("cm",):
            if value := source.element.get(name):
                cell.set(name, value)

    def restyle(self, place: Place, aspects: Aspects) -> None:
        """Change some aspects of a cell's style, and keep the others."""
        sheet, row, column = place
        cell = self._changes.restyled[place] = self.book.grid(sheet).edit(row, column)
        cell.set("s", str(self._styles.variant(self.book.style_of(cell), aspects)))

    def copy_style(self, source: Element, place: Place) -> None:
        """Give a cell the style of another."""
        sheet, row, column = place
        cell = self._changes.restyled[place] = self.book.grid(sheet).edit(row, column)
        if style := source.get("s"):
            cell.set("s", style)

    def table_grew(self, name: str) -> None:
        """Record that a table has more rows, which changes every formula that reads it."""
        self._changes.grown_tables.add(name)

    def affect(self, places: Iterable[Place]) -> None:
        """Record that these formulas may have other results, though nobody wrote to their cells.

        A place that holds no formula counts as a changed value: what reads it is affected.
        """
        self._changes.affected.update(places)

    def cells_moved(self, new_place: Callable[[Place], Place | None]) -> None:
        """Read the workbook anew, after a change of its structure was saved to the package.

        `new_place` returns where a cell is now, or None if it is gone.
        """
        self._changes.move(new_place)
        self._notes += self._values.take_notes()
        package = self.book.package
        package.forget_views(keeping=[BookEditor])
        self._read(package)

    def spans(self, sheet: str) -> Spans:
        if sheet not in self._spans:
            self._spans[sheet] = Spans(sheet, self.book.grid(sheet))
        return self._spans[sheet]

    def save(self) -> None:
        """Save the written cells, with their tables, to the package. Results are left as they are.

        Call this before a change of structure, if cells may have been written since the last one.
        """
        changes = self._changes
        sheets = {sheet for sheet, _, _ in changes.written | changes.restyled}
        for sheet in sheets:
            self.book.grid(sheet).commit()
        while changes.arrays:
            sheet, area = changes.arrays.pop()
            self.spans(sheet).remove_array(area, changes.written)
        while changes.shared_formulas:
            sheet, shared = changes.shared_formulas.pop(0)
            shared.hand_over(self.book.grid(sheet))
            self.book.grid(sheet).commit()
        if changes.written:
            update_tables(self.book, changes.written)
        while changes.new_formulas:
            check_table_references(self.book, *changes.new_formulas.popitem())
            self._results.ask_for_calculation()
        for sheet in sheets:
            self.book.grid(sheet).save()

    def finish(self) -> list[str]:
        """Save the edits, update what depends on them, and return notes for the caller."""
        self.save()
        changes, self._changes = self._changes, _Changes()
        notes, self._notes = self._notes, []
        cells = changes.written | changes.restyled
        return [
            *self._update_results(changes),
            *notes,
            *self._values.take_notes(),
            *self._protection_notes({sheet for sheet, _, _ in cells}, cells),
        ]

    def _update_results(self, changes: _Changes) -> Iterator[str]:
        """Update the results that depend on the changes."""
        if changes.has_overwritten_formula or changes.has_moved_cells:
            self._results.drop_calculation_chain()
        if not (changes.written or changes.grown_tables or changes.affected):
            return
        self.texts.update(changes.written)
        stale = self._results.clear_affected(
            changes.written, changes.grown_tables, changes.affected
        )
        for sheet in {sheet for sheet, _, _ in stale.cleared}:
            self.book.grid(sheet).save()
        if stale.cleared or stale.uncalculated:
            self._results.ask_for_calculation()
        yield from stale.notes()
        changed = [*changes.written, *stale.cleared, *stale.uncalculated]
        self._sources = self._sources or Sources(self.book)
        yield from self._sources.notes(changed, changes.grown_tables)

    def _holds(self, place: Place, value: object) -> bool:
        """Return whether a cell had this constant before the edit, and still has."""
        sheet, row, column = place
        if place in self._changes.written or self.spans(sheet).arrays.at(row, column):
            return False
        element = self.book.grid(sheet).find(row, column)
        if element is None or len(element) == 0:
            return values.is_missing(value)
        old = self.book.cell_from(sheet, row, column, element)
        is_constant = old.formula is None and not old.is_error
        return is_constant and type(old.value) is type(value) and old.value == value

    def _overwritten(self, place: Place) -> Element:
        """Return a cell that is about to be written, having recorded what that disturbs."""
        (sheet, row, column), changes = place, self._changes
        if area := self.spans(sheet).arrays.at(row, column):
            changes.arrays.add((sheet, area))
        cell = changes.written[place] = self.book.grid(sheet).edit(row, column)
        for formula in cell.iterchildren("{*}f"):
            changes.has_overwritten_formula = True
            if formula.get("t") == "shared" and formula.text:
                changes.shared_formulas.append((sheet, SharedFormula(row, column, formula)))
        return cell

    def _protection_notes(self, sheets: set[str], cells: dict[Place, Element]) -> Iterator[str]:
        if sheets and self._is_protected:
            yield "The workbook is protected. It was edited all the same, and stays protected."
        for sheet in sorted(sheets):
            protection = self.book.grid(sheet).frame.find("{*}sheetProtection")
            if protection is None or not is_true(protection.get("sheet")):
                continue
            styles = {self.book.style_of(cell) for at, cell in cells.items() if at[0] == sheet}
            if any(map(self._styles.is_locked, styles)):
                yield f"The sheet {sheet} is protected. Its locked cells were edited all the same."
            else:
                yield Routine(f"The sheet {sheet} is protected. Only unlocked cells were edited.")

    @cached_property
    def _is_protected(self) -> bool:
        return is_protected(self.book)


KEPT_CURRENT = (Book, BookEditor)
"""The views that stay right while all edits to a workbook's cells go through its `BookEditor`."""
