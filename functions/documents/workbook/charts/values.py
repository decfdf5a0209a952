"""Reads the values that a chart's formula stands for."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Cells, Place, address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.stored import has_placeholders, parsed_value
from functions.documents.workbook.calculation.values import Result, is_zero
from functions.documents.workbook.formulas.arrays import multi_cell_arrays
from functions.documents.workbook.reading.sheet_layout import SheetLayout


class Point(NamedTuple):
    value: Result
    number_format: str


class Matrix(NamedTuple):
    """The values of a rectangle, by their rows and columns counted from 0. Blanks are left out."""

    height: int
    width: int
    points: dict[tuple[int, int], Point]

    def transposed(self) -> "Matrix":
        points = {(column, row): point for (row, column), point in self.points.items()}
        return Matrix(self.width, self.height, points)


class NoResult(Exception):
    """A chart's values are not all known. The message is a clause that says why."""


class CellReader:
    """Reads ranges of a workbook that does not change meanwhile. Each row is parsed once."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._rows: dict[tuple[str, int], dict[int, Element]] = {}
        self._layout = cache(lambda sheet: SheetLayout(book, sheet))
        self._arrays = cache(lambda sheet: multi_cell_arrays(book, sheet))

    def matrix(self, cells: Cells, skips_hidden: bool) -> Matrix:
        """Return a range's values. Raise `NoResult` if a formula there has none stored."""
        sheet, area = cells.sheet, cells.area
        rows: Sequence[int] = area.rows
        columns: Sequence[int] = area.columns
        if skips_hidden:
            rows = [each for each in rows if not self._is_hidden_row(sheet, each)]
            columns = [each for each in columns if self._layout(sheet).column(each).points]
        self._parse(sheet, rows)
        indexes = {column: index for index, column in enumerate(columns)}
        points = {
            (index, indexes[column]): point
            for index, row in enumerate(rows)
            for column, element in self._rows.get((sheet, row), {}).items()
            if column in indexes and (point := self._point((sheet, row, column), element))
        }
        has_blanks = len(points) < len(rows) * len(columns)
        if has_blanks and (array := self._arrays(sheet).overlapping(area)):
            # The blanks may be results of an array formula that has none, which raises here.
            self._parse(sheet, [array.top])
            self._point((sheet, array.top, array.left), self._rows[sheet, array.top][array.left])
        return Matrix(len(rows), len(columns), points)

    def _is_hidden_row(self, sheet: str, row: int) -> bool:
        xml, layout = self._book.grid(sheet).rows.get(row), self._layout(sheet)
        return xml is not None and layout.may_conceal_row(xml) and not layout.row(row).points

    def _parse(self, sheet: str, rows: Sequence[int]) -> None:
        grid = self._book.grid(sheet)
        new = [each for each in rows if each in grid.rows and (sheet, each) not in self._rows]
        for number, row in grid.row_elements(new):
            self._rows[sheet, number] = dict(grid.cells_in(number, row))

    def _point(self, place: Place, element: Element) -> Point | None:
        value = parsed_value(self._book, place, element)
        is_placeholder = self._has_placeholders and is_zero(value)
        if (value is None or is_placeholder) and element.find("{*}f") is not None:
            raise NoResult(f"{address_of(*place)} has no stored result")
        number_format = self._book.number_format(self._book.style_of(element))
        return None if value is None else Point(value, number_format)

    @cached_property
    def _has_placeholders(self) -> bool:
        return has_placeholders(self._book)
