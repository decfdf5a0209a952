"""Changes cells, and then updates the tables, results and charts that depend on them."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field

from functions.documents.editing.arguments import is_missing
from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Area, Place, cell_name
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.charts.caches import refresh_charts
from functions.documents.workbook.editing import values
from functions.documents.workbook.editing.calculation_settings import (
    ask_for_calculation,
    drop_calculation_chain,
)
from functions.documents.workbook.editing.changes import Changes, NewPlace
from functions.documents.workbook.editing.headers import renamed_columns
from functions.documents.workbook.editing.protection import protection_notes
from functions.documents.workbook.editing.result_notes import result_notes
from functions.documents.workbook.editing.results import Results
from functions.documents.workbook.editing.spans import SharedFormula, Spans, array_range
from functions.documents.workbook.editing.styles import Aspects, Styles
from functions.documents.workbook.editing.tables import check_table_references, update_tables
from functions.documents.workbook.editing.texts import TextIndex
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.pivots import PivotSources
from functions.documents.workbook.rewriting.rewriter import rewrite_workbook
from functions.documents.workbook.strings import escaped, unescaped
from ontology.values import native


@dataclass
class _Unsaved:
    """The cells that were edited since the last save, and what that disturbed."""

    written: dict[Place, Element] = field(default_factory=dict)
    restyled: dict[Place, Element] = field(default_factory=dict)
    new_formulas: dict[Place, str] = field(default_factory=dict)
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
            raise CannotEdit(
                f"{package.label} is a {package.kind}, which has no sheets. Read a table in it "
                "with cells, and write in one with set_text."
            )
        self._results = Results(package)
        self._unsaved, self._changes = _Unsaved(), Changes()
        self._notes: list[str] = []
        self._has_noted_pivots = False
        self._read(package)

    def _read(self, package: Package) -> None:
        self.book = package.view(Book)
        """The workbook as it is now. `cells_moved` replaces it."""
        self.texts = TextIndex(self.book)
        self.styles = Styles(self.book)
        self._values = values.Values(self.book, self.styles)
        self._spans: dict[str, Spans] = {}

    def put(self, place: Place, value: object) -> None:
        """Write a value, a `Formula` or None. A cell that holds the value already is left alone."""
        value = native(value)
        if self._holds(place, value):
            return
        if not is_missing(value):
            self.spans(place[0]).check_not_merged(*place[1:])
        self._values.write(cell := self._overwritten(place), place, value)
        if (formula := cell.find("{*}f")) is not None:
            self._unsaved.new_formulas[place] = unescaped(formula.text or "")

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
            (element := values.prepend_child(cell, "f")).text = escaped(formula.removeprefix("="))
            if source.formula.get("t") == "array":
                element.attrib.update({"t": "array", "ref": cell_name(row, source.column)})
        for name in ("t", "vm") if source.formula is None else ("cm",):
            if value := source.element.get(name):
                cell.set(name, value)

    def restyle(self, place: Place, aspects: Aspects) -> None:
        """Change some aspects of a cell's style, and keep the others."""
        sheet, row, column = place
        cell = self._unsaved.restyled[place] = self.book.grid(sheet).edit(row, column)
        cell.set("s", str(self.styles.variant(self.book.style_of(cell), aspects)))

    def set_style(self, place: Place, style: int) -> None:
        """Give a cell the style that has this index."""
        sheet, row, column = place
        cell = self._unsaved.restyled[place] = self.book.grid(sheet).edit(row, column)
        cell.set("s", str(style))

    def copy_style(self, source: Element, place: Place) -> None:
        """Give a cell the style of another."""
        sheet, row, column = place
        cell = self._unsaved.restyled[place] = self.book.grid(sheet).edit(row, column)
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

    def affect_readers_of(self, names: Iterable[str]) -> None:
        """Record that these defined names or tables were added, changed, resized or removed."""
        self._changes.names.update(name.casefold() for name in names)

    def affect_everything(self) -> None:
        """Have `finish` calculate every formula."""
        self._changes.affects_everything = True

    def affect_chart(self, part: str) -> None:
        """Record that a chart is new, or shows other cells, so that its caches must be filled."""
        self._changes.charts.add(part)

    def rows_hidden(self, sheet: str) -> None:
        """Record that rows were hidden or shown, which SUBTOTAL and AGGREGATE take into account."""
        self._changes.sheets_with_hidden_rows.add(sheet)

    def cells_moved(self, new_place: NewPlace, within: Iterable[str] = ()) -> None:
        """Read the workbook anew, after a change of its structure was saved to the package.

        `new_place` returns where a cell is now, or None if it is gone. `within` names the sheets on
        which cells went to other rows or columns.
        """
        self._changes.rearranged_sheets.update(within)
        self._changes.move(new_place)
        package = self.book.package
        package.forget_views(keeping=[BookEditor])
        self._read(package)

    def reload(self) -> None:
        """Like `cells_moved`, after a change to sheets, names or tables that moved no cell."""
        self.cells_moved(lambda place: place)

    def spans(self, sheet: str) -> Spans:
        if sheet not in self._spans:
            self._spans[sheet] = Spans(self.book, sheet)
        return self._spans[sheet]

    def save(self) -> None:
        """Save the edited cells, with their tables, to the package. Results are left as they are.

        Call this before a change of structure, if cells may have been edited since the last one.
        """
        unsaved, self._unsaved = self._unsaved, _Unsaved()
        cells = unsaved.written | unsaved.restyled
        sheets = {sheet for sheet, _, _ in cells}
        for sheet in sheets:
            self.book.grid(sheet).commit()
        tables = list(self.book.tables) if unsaved.written else []
        if unsaved.written:
            self._follow_written(unsaved)
        for sheet in sheets:
            self.book.grid(sheet).save()
        self._notes += self._values.take_notes()
        self._notes += protection_notes(self.book, self.styles, cells)
        if tables and (mapping := renamed_columns(tables, self.book.tables)):
            rewrite_workbook(self.book, mapping)
            self.reload()

    def finish(self) -> list[str]:
        """Save the edits, update what depends on them, and return notes for the caller."""
        self.save()
        changes, self._changes = self._changes, Changes()
        notes, self._notes = self._notes, []
        return list(dict.fromkeys([*self._update_results(changes), *notes]))

    def _follow_written(self, unsaved: _Unsaved) -> None:
        """Update the arrays, shared formulas and tables that the written cells belong to."""
        written = unsaved.written
        for sheet, shared in unsaved.shared_formulas:
            shared.hand_over(self.book.grid(sheet))
            self.book.grid(sheet).commit()
        for sheet, area in unsaved.arrays:
            written |= self.spans(sheet).dissolve_array(area, written)
        formulas = {place: x for place, x in written.items() if x.find("{*}f") is not None}
        with_arrays = {at[0] for at, x in formulas.items() if array_range(self.book.grid(at[0]), x)}
        for sheet in with_arrays.union(sheet for sheet, _ in unsaved.arrays):
            self.spans(sheet).read_arrays()
        update_tables(self.book, written)
        for place, formula in unsaved.new_formulas.items():
            check_table_references(self.book, place, formula)
        self._changes.written.update(written)
        self._changes.has_changed_formulas |= bool(formulas) or unsaved.has_overwritten_formula
        if unsaved.has_overwritten_formula:
            drop_calculation_chain(self.book)

    def _update_results(self, changes: Changes) -> Iterator[str]:
        """Update the results that depend on the changes, and the charts that show them."""
        if changes.moves:
            drop_calculation_chain(self.book)
        if not changes:
            return
        outcome = self._results.update(self.book, changes)
        if outcome.calculated or outcome.doubts:
            ask_for_calculation(self.book)
        for sheet in {sheet for sheet, _, _ in outcome.resized}:
            self.spans(sheet).read_arrays()
        changed = changes.written | changes.affected | outcome.changed
        self.texts.update(changed)
        yield from result_notes(outcome, changes.written)
        yield from refresh_charts(
            self.book, changed, changes.charts, has_moved=changes.may_move_ranges
        )
        if self._has_noted_pivots:
            return
        if PivotSources(self.book).are_reached(changed, changes.grown_tables):
            self._has_noted_pivots = True
            yield "The source of a pivot table changed. It shows old figures until refreshed."

    def _holds(self, place: Place, value: object) -> bool:
        """Return whether a cell had this constant before the edit, and still has."""
        sheet, row, column = place
        if place in self._unsaved.written or self.spans(sheet).arrays.at(row, column):
            return False
        element = self.book.grid(sheet).find(row, column)
        if element is None or len(element) == 0:
            return is_missing(value)
        old = self.book.cell_from(sheet, row, column, element)
        is_constant = old.formula is None and not old.is_error
        return is_constant and type(old.value) is type(value) and old.value == value

    def _overwritten(self, place: Place) -> Element:
        """Return a cell that is about to be written, having recorded what that disturbs."""
        (sheet, row, column), unsaved = place, self._unsaved
        if area := self.spans(sheet).arrays.at(row, column):
            unsaved.arrays.add((sheet, area))
        cell = unsaved.written[place] = self.book.grid(sheet).edit(row, column)
        for formula in cell.iterchildren("{*}f"):
            unsaved.has_overwritten_formula = True
            if formula.get("t") == "shared" and formula.text:
                unsaved.shared_formulas.append((sheet, SharedFormula(row, column, formula)))
        return cell


KEPT_CURRENT = (Book, BookEditor)
"""The views that stay right while all edits to a workbook's cells go through its `BookEditor`."""
