"""Things that span several cells: merged ranges, array formulas and shared formulas."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element
from functions.documents.workbook.area_index import Areas
from functions.documents.workbook.areas import Area, Place, address_of, cell_name
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.storing import clear_result
from functions.documents.workbook.formulas.arrays import arrays_on
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.strings import escaped, unescaped


class Spans:
    """The merged ranges and the array formulas of one sheet, which limit what may be written."""

    def __init__(self, book: Book, sheet: str) -> None:
        self._book, self._sheet, self._grid = book, sheet, book.grid(sheet)
        self.merged = Areas(self._grid.merged)
        self.read_arrays()

    def read_arrays(self) -> None:
        """Find the array formulas that fill several cells, as the sheet was last committed."""
        arrays = {area: kind for area, kind in arrays_on(self._book, self._sheet) if area.size > 1}
        self.arrays = Areas(arrays)
        self._dynamic = {area for area, kind in arrays.items() if kind == "spill"}

    def check_not_merged(self, row: int, column: int) -> None:
        """Refuse to write to a cell that a merged range covers."""
        if (area := self.merged.at(row, column)) and (row, column) != area.top_left:
            raise CannotEdit(
                f"{address_of(self._sheet, row, column)} is inside the merged range {area}. Write "
                f"to its first cell, {cell_name(area.top, area.left)}."
            )

    def dissolve_array(self, area: Area, written: Collection[Place]) -> dict[Place, Element]:
        """Empty the unwritten cells of an array that was partly overwritten, and return them.

        A dynamic array keeps its formula, and spills again if there is room. Any other array can
        only be replaced as a whole.
        """
        sheet, grid = self._sheet, self._grid
        if area not in self._dynamic and not self._is_replaced(area, written):
            raise CannotEdit(
                f"The edit changes part of the array formula's range {area} on {self._sheet}. To "
                "replace that formula, give every cell of the range a value, or None, in one call "
                "of set_cells."
            )
        rows = [number for number in area.rows if number in grid.rows]
        rest = [(sheet, r, c) for r, c, _ in grid.cells(rows) if area.holds(r, c)]
        emptied = {place: grid.edit(*place[1:]) for place in rest if place not in written}
        for cell in emptied.values():
            clear_result(cell)
            for formula in cell.iterchildren("{*}f"):
                formula.set("ref", cell_name(area.top, area.left))
        grid.commit()
        return emptied

    def _is_replaced(self, area: Area, written: Collection[Place]) -> bool:
        """Return whether all of an array was written, or its first cell with another array."""
        first = self._grid.find(area.top, area.left)
        if (self._sheet, area.top, area.left) not in written or first is None:
            return False
        if first.find("{*}f[@t='array']") is not None:
            return True
        return all((self._sheet, r, c) in written for r, c in area.positions())


def array_range(grid: Grid, cell: Element) -> Area | None:
    """Return the range that a cell's array formula or data table fills, if it is several cells."""
    for formula in cell.iterchildren("{*}f"):
        if formula.get("t") in ("array", "dataTable") and formula.get("ref"):
            area = grid.area(formula.get("ref"))
            return area if area.size > 1 else None
    return None


def resize_arrays(book: Book, areas: Mapping[Place, Area]) -> None:
    """Give the array formulas in these cells other ranges, and save their sheets."""
    for (sheet, row, column), area in areas.items():
        for formula in book.grid(sheet).edit(row, column).iterchildren("{*}f"):
            formula.set("ref", str(area))
    for sheet in {sheet for sheet, _, _ in areas}:
        book.grid(sheet).save()


class SharedFormula(NamedTuple):
    """A formula that one cell spells out, and that other cells refer to by its id."""

    row: int
    column: int
    element: Element

    def hand_over(self, grid: Grid) -> None:
        """Keep the formula for the other cells, after the first was overwritten and committed."""
        name, id = self.element.get("ref"), self.element.get("si")
        area = grid.area(name) if name else None
        rows = area.rows if area and len(area.rows) < len(grid.rows) else sorted(grid.rows)
        for row, column, cell in grid.cells(rows):
            if not any(_is_sharing(each, id) for each in cell.iterchildren("{*}f")):
                continue
            formula = next(grid.edit(row, column).iterchildren("{*}f"))
            text = unescaped(self.element.text or "")
            formula.text = escaped(shifted(text, row - self.row, column - self.column))
            if area and 1 in (len(area.rows), len(area.columns)) and area.holds(row, column):
                formula.set("ref", str(area._replace(top=row, left=column)))
                return  # The rest of a single row or column can share this cell's.
            del formula.attrib["t"]
            formula.attrib.pop("si", None)


def _is_sharing(formula: Element, id: str | None) -> bool:
    return formula.get("t") == "shared" and formula.get("si") == id and not formula.text
