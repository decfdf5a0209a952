"""Things that span several cells: merged ranges, array formulas and shared formulas."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from functions.documents.errors import CannotEdit
from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Area, Place, address_of, cell_name
from functions.documents.workbook.formulas.shifting import shifted
from functions.documents.workbook.grid import Grid
from functions.documents.workbook.strings import escaped, unescaped

_ROWS_PER_BAND = 64


class Areas:
    """Areas that do not overlap, of which the one that holds a cell is found quickly."""

    def __init__(self, areas: Iterable[Area] = ()) -> None:
        self._bands: dict[int, list[Area]] = defaultdict(list)
        for area in areas:
            self.add(area)

    def add(self, area: Area) -> None:
        for band in _bands_of(area):
            self._bands[band].append(area)

    def remove(self, area: Area) -> None:
        for band in _bands_of(area):
            self._bands[band].remove(area)

    def at(self, row: int, column: int) -> Area | None:
        """Return the area that holds a cell."""
        for area in self._bands.get(row // _ROWS_PER_BAND, ()):
            if area.holds(row, column):
                return area
        return None

    def overlapping(self, other: Area) -> Area | None:
        """Return an area that has a cell in common with another."""
        near = (area for band in _bands_of(other) for area in self._bands.get(band, ()))
        return next(filter(other.overlaps, near), None)


class Spans:
    """The merged ranges and the array formulas of one sheet, which limit what may be written."""

    def __init__(self, sheet: str, grid: Grid) -> None:
        self._sheet = sheet
        self.merged = Areas(grid.merged)
        with_range = ((number, xml) for number, xml in grid.rows.items() if b"ref" in xml)
        rows = [number for number, xml in with_range if b"array" in xml or b"dataTable" in xml]
        areas = (
            grid.area(each.get("ref"))
            for _, _, cell in grid.cells(rows)
            for each in cell.iterchildren("{*}f")
            if each.get("t") in ("array", "dataTable") and each.get("ref")
        )
        self.arrays = Areas(each for each in areas if len(each.rows) * len(each.columns) > 1)

    def check_not_merged(self, row: int, column: int) -> None:
        """Refuse to write to a cell that a merged range covers."""
        if (area := self.merged.at(row, column)) and (row, column) != (area.top, area.left):
            raise CannotEdit(
                f"{address_of(self._sheet, row, column)} is inside the merged range {area}. Write "
                f"to its first cell, {cell_name(area.top, area.left)}."
            )

    def remove_array(self, area: Area, written: Collection[Place]) -> None:
        """Forget an array formula that was overwritten. Refuse if only a part of it was."""
        if not all((self._sheet, r, c) in written for r in area.rows for c in area.columns):
            raise CannotEdit(
                f"The edit changes part of the array formula's range {area} on {self._sheet}. To "
                "replace that formula, give every cell of the range a value, or None, in one call "
                "of set_cells."
            )
        self.arrays.remove(area)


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


def _bands_of(area: Area) -> range:
    return range(area.top // _ROWS_PER_BAND, area.bottom // _ROWS_PER_BAND + 1)
