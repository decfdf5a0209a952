"""Reads the values in a range, a sheet, a defined name or a table."""

from dataclasses import replace
from typing import Any

from functions.documents.workbook.areas import LAST_ROW, Area, Cells, Place, address_of
from functions.documents.workbook.book import Book, Cell, DefinedName, Value
from functions.documents.workbook.calculation.calculator import Calculator, Doubt
from functions.documents.workbook.calculation.storing import store_results
from functions.documents.workbook.calculation.unstored import calculate_unstored
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.reading.selections import NotCells, Selection, select, used_area
from functions.documents.workbook.reading.typed_formulas import typed_formula, typed_text
from ontology.errors import InvalidValue, LimitExceeded, brief

_MOST_CELLS = 10_000_000
_TRIMMED_OVER = 1_000_000
_INSTEAD = (
    "Read the formula with cells(..., formulas=True) and work it out in Python, or give the cell "
    "a value or another formula with set_cells."
)


def values_in(book: Book, where: str, formulas: bool) -> list[list[Any]]:
    """Return the rows of values, or with `formulas` of formulas, in some cells."""
    try:
        selection = select(book, where)
    except NotCells as error:
        name = error.defined_name
        if formulas:
            return [[f"={typed_text(book, name.formula, name.sheet)}"]]
        return _evaluated(book, name)
    errors = {} if formulas else _store_missing_results(book, selection)
    if (area := _area_to_read(book, selection)) is None:
        return []
    rows: list[list[Value]] = [[None] * len(area.columns) for _ in area.rows]
    for cell in book.cells(selection.sheet, area.rows):
        if cell.column in area.columns:
            shown = _formula_or_value(book, cell) if formulas else cell.value
            rows[cell.row - area.top][cell.column - area.left] = errors.get(cell.place, shown)
    return rows


def _store_missing_results(book: Book, selection: Selection) -> dict[Place, str]:
    """Store in this copy of the workbook the results that it lacks. Return those that are errors.

    Some errors, such as #SPILL!, cannot be stored as they are.
    """
    results: dict[Place, Result] = {}
    for place, result in sorted(calculate_unstored(book, selection.sheet, selection.area).items()):
        if isinstance(result, Doubt):
            raise InvalidValue(
                f"{address_of(*place)} has no result, because {result.reason(place)}. {_INSTEAD}"
            )
        results[place] = result
    store_results(book, results)
    return {place: str(each) for place, each in results.items() if isinstance(each, ErrorValue)}


def _area_to_read(book: Book, selection: Selection) -> Area | None:
    """Return a selection's area. One that is open-ended or huge ends at its last filled cell."""
    if (asked := selection.area).size > _TRIMMED_OVER:
        filled = used_area(book, replace(selection, area=asked._replace(bottom=LAST_ROW)))
        area = filled and filled._replace(bottom=min(filled.bottom, asked.bottom))
    else:
        area = used_area(book, selection)
    if area and area.size > _MOST_CELLS:
        raise LimitExceeded(
            f"{Cells(selection.sheet, area)} has {area.size:,} cells, and cells reads up to "
            f"{_MOST_CELLS:,}. Ask for a smaller range; outline says where the data is."
        )
    return area


def _formula_or_value(book: Book, cell: Cell) -> Value:
    return typed_formula(book, cell) or cell.value


def _evaluated(book: Book, name: DefinedName) -> list[list[Any]]:
    """Return the values of a defined name that is a constant or a calculation."""
    rows = Calculator(book).evaluate(name.formula, name.sheet or book.sheets[0])
    if isinstance(rows, Doubt):
        raise InvalidValue(
            f"The name {name.name}, which is {brief('=' + name.formula)}, has no result, because "
            f"{rows.reason(None)}. Give the cells by their address."
        )
    return [[_as_value(each) for each in row] for row in rows]


def _as_value(result: Result) -> Value:
    if isinstance(result, float) and result.is_integer():
        return int(result)
    return str(result) if isinstance(result, ErrorValue) else result
