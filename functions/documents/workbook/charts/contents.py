"""Works out what a chart's cache should hold."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from functions.documents.workbook.areas import Area, Cells, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.calculator import Calculator, Doubt
from functions.documents.workbook.calculation.values import ErrorValue
from functions.documents.workbook.charts.sources import Source
from functions.documents.workbook.charts.values import CellReader, Matrix, NoResult, Point
from functions.documents.workbook.format_codes import GENERAL
from functions.documents.workbook.formulas.inputs import Inputs
from functions.documents.workbook.formulas.references import Scope, name_of
from functions.documents.workbook.formulas.tokens import tokenize
from functions.documents.workbook.formulas.vocabulary import Vocabulary
from functions.documents.workbook.reading.display import displayed
from functions.documents.workbook.reading.locating import ranges_in

_EXTENT = '_xlfn.HSTACK(CELL("address",{0}),ROWS({0}),COLUMNS({0}))'


class Content(NamedTuple):
    length: int
    """How many points there are, with the blank ones."""
    levels: list[dict[int, Point]]
    """The points by their indexes. Only categories have several levels, the innermost first."""


class Contents:
    """Resolves the formulas of a workbook's charts, while the workbook does not change."""

    def __init__(self, book: Book) -> None:
        self._book, self._reader = book, CellReader(book)

    def can_read(self, source: Source) -> bool:
        """Return whether a source is, or was, in this workbook, rather than in another file."""
        if "#REF!" in source.formula or ranges_in(self._book, source.formula):
            return True
        reading = self._inputs.reading_of(source.formula, source.sheet)
        is_defined = any(each.name.casefold() in reading.names for each in self._book.names)
        return is_defined and not reading.has_external_link

    def shows_any(self, source: Source, places: Collection[Place]) -> bool:
        """Return whether a source may read any of these cells."""
        reading = self._inputs.reading_of(source.formula, source.sheet)
        if "ANCHORARRAY" in reading.functions:
            return True  # A spill that shrank no longer holds the cells that changed.
        if ranges := ranges_in(self._book, source.formula):
            return any(_holds_any(each, places) for each in ranges)
        return any(map(reading.holds, places))

    def size_of(self, source: Source) -> int:
        """Return how many cells a source has, or 0 if they are calculated."""
        return sum(each.area.size for each in ranges_in(self._book, source.formula))

    def of(self, source: Source) -> Content:
        """Return the points of a source. Raise `NoResult` if any of them is unknown."""
        count, levels = 0, [dict[int, Point]()]
        for matrix in self._matrices(source):
            if self._runs_across(source, matrix):
                matrix = matrix.transposed()
            for (row, column), point in matrix.points.items():
                if source.is_categories:
                    levels += [{} for _ in range(matrix.width - len(levels))]
                    levels[matrix.width - 1 - column][count + row] = point
                else:
                    levels[0][count + row * matrix.width + column] = point
            count += matrix.height * (
                min(matrix.width, 1) if source.is_categories else matrix.width
            )
        return Content(count, levels)

    def text_of(self, point: Point, as_number: bool) -> str:
        """Return a point as a cache holds it. Among numbers, all else but #N/A is plotted as 0."""
        value = point.value
        if not as_number:
            if isinstance(value, str) or value is None:
                return value or ""
            return displayed(value, point.number_format, is_1904=self._book.is_1904)
        if isinstance(value, float | bool):
            return repr(float(value)).removesuffix(".0")
        return "#N/A" if isinstance(value, ErrorValue) and value == "#N/A" else "0"

    def _runs_across(self, source: Source, matrix: Matrix) -> bool:
        """Return whether a matrix has a category in each column, rather than in each row."""
        if not source.is_categories:
            return False
        values = ranges_in(self._book, source.values_formula or "")
        if values and values[0].area.size > 1 and min(matrix.height, matrix.width) != 1:
            return len(values[0].area.rows) == 1
        if ranges := ranges_in(self._book, source.formula):
            return len(ranges[0].area.columns) > len(ranges[0].area.rows)
        return matrix.width > matrix.height

    def _matrices(self, source: Source) -> list[Matrix]:
        ranges = ranges_in(self._book, source.formula) or self._calculated_range(source)
        if ranges:
            return [self._reader.matrix(each, source.skips_hidden_cells) for each in ranges]
        rows = self._calculator.evaluate(_without_link(source.formula), self._sheet_of(source))
        if isinstance(rows, Doubt):
            raise NoResult(f"its source {source.formula} has no result")
        points = {
            (row, column): Point(value, GENERAL)
            for row, values in enumerate(rows)
            for column, value in enumerate(values)
            if value is not None
        }
        return [Matrix(len(rows), max(map(len, rows), default=0), points)]

    def _calculated_range(self, source: Source) -> list[Cells]:
        """Return the cells of a name that finds them with a function such as OFFSET."""
        sheet, token = self._sheet_of(source), tokenize(source.formula)[0]
        name = self._book.package.view(Vocabulary).definition(name_of(token), sheet)
        if name is None:
            return []
        sheet = name.sheet or sheet
        # The engine cannot tell where a name's cells are, so it is given the definition.
        match self._calculator.evaluate(_EXTENT.format(name.formula), sheet):
            case [[str(address), float(height), float(width)]] if "$" in address:
                first = address if "!" in address else f"{Scope(sheet)}{address}"
                return [
                    _resized(each, int(height), int(width)) for each in ranges_in(self._book, first)
                ]
        return []

    def _sheet_of(self, source: Source) -> str:
        return self._book.find_sheet(source.sheet) or self._book.sheets[0]

    @cached_property
    def _inputs(self) -> Inputs:
        return Inputs(self._book)

    @cached_property
    def _calculator(self) -> Calculator:
        return Calculator(self._book)


def _without_link(formula: str) -> str:
    """Return a name without the link to its own workbook, which a chart puts before it."""
    return formula.removeprefix("[0]!")


def _resized(first: Cells, height: int, width: int) -> Cells:
    top, left, _, _ = first.area
    return Cells(first.sheet, Area(top, left, top + height - 1, left + width - 1))


def _holds_any(cells: Cells, places: Collection[Place]) -> bool:
    sheet, area = cells.sheet, cells.area
    if area.size < len(places):
        return any((sheet, row, column) in places for row, column in area.positions())
    return any(each[0] == sheet and area.holds(*each[1:]) for each in places)
