"""Changes cells, and then puts right all that depends on them."""

from collections.abc import Iterator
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
    has_overwritten_formula: bool = False


class BookEditor:
    """Edits a workbook. Get it with `package.view(BookEditor)`, write cells, and call `finish`.

    It keeps itself and its `Book` up to date, so a helper passes `KEPT_CURRENT` to `Edit.result`,
    and the next helper in a chain parses and indexes nothing again.
    """

    def __init__(self, package: Package) -> None:
        if package.kind != "workbook":
            raise CannotEdit(f"{package.label} is a {package.kind}, which has no cells.")
        self.book = package.view(Book)
        self.texts = TextIndex(self.book)
        self._styles = Styles(self.book)
        self._values = values.Values(self.book, self._styles)
        self._results = Results(self.book)
        self._spans: dict[str, Spans] = {}
        self._changes = _Changes()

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

    def spans(self, sheet: str) -> Spans:
        if sheet not in self._spans:
            self._spans[sheet] = Spans(sheet, self.book.grid(sheet))
        return self._spans[sheet]

    def finish(self) -> list[str]:
        """Save the edits, update what depends on them, and return notes for the caller."""
        changes, self._changes = self._changes, _Changes()
        cells = changes.written | changes.restyled
        sheets = {sheet for sheet, _, _ in cells}
        for sheet in sheets:
            self.book.grid(sheet).commit()
        notes = (
            list(self._follow_values(changes)) if changes.written or changes.grown_tables else []
        )
        for sheet in sheets:
            self.book.grid(sheet).save()
        return [*notes, *self._values.take_notes(), *self._protection_notes(sheets, cells)]

    def _follow_values(self, changes: _Changes) -> Iterator[str]:
        """Update the formulas, tables and results that depend on the written cells."""
        for sheet, area in changes.arrays:
            self.spans(sheet).remove_array(area, changes.written)
        for sheet, shared in changes.shared_formulas:
            shared.hand_over(self.book.grid(sheet))
            self.book.grid(sheet).commit()
        update_tables(self.book, changes.written)
        for place, formula in changes.new_formulas.items():
            check_table_references(self.book, place, formula)
        self.texts.update(changes.written)
        stale = self._results.clear_affected(changes.written, changes.grown_tables)
        for sheet in {sheet for sheet, _, _ in stale.cleared}:
            self.book.grid(sheet).save()
        if changes.has_overwritten_formula:
            self._results.drop_calculation_chain()
        if stale.cleared or stale.uncalculated or changes.new_formulas:
            self._results.ask_for_calculation()
        yield from stale.notes()
        changed = [*changes.written, *stale.cleared, *stale.uncalculated]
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

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self.book)


KEPT_CURRENT = (Book, BookEditor)
"""The views that stay right while all edits to a workbook's cells go through its `BookEditor`."""
