"""A workbook's part of `outline`: its sheets, and the cells at an address."""

from collections.abc import Iterator
from itertools import groupby

from functions.documents.opc.package import Package
from functions.documents.workbook.areas import Area, cell_name, unquoted
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.formulas.superseded import Formulas
from ontology.errors import InvalidValue, brief

_MOST_ROWS = 400
Section = tuple[str, list[str]]
"""A title and its lines."""


def workbook_sections(package: Package) -> Iterator[Section]:
    """Yield a section for each sheet."""
    book = Book(package)
    formulas = Formulas(book)
    for sheet in book.sheets:
        rows = sorted(book.grid(sheet).rows)
        lines = [f"Table {each.name}: {each.area}" for each in book.tables if each.sheet == sheet]
        merged = book.grid(sheet).frame.iterfind("{*}mergeCells/{*}mergeCell")
        lines += (
            [f"Merged: {', '.join(names)}"] if (names := [x.get("ref") for x in merged]) else []
        )
        if len(rows) > _MOST_ROWS:
            lines.append(f"{rows[-1]:,} rows. For others, pass part='{sheet}!A{_MOST_ROWS}:Z450'.")
        yield sheet, [*lines, *_rows(list(book.cells(sheet, rows[:_MOST_ROWS])), formulas)]


def addressed_section(package: Package, address: str) -> Section | None:
    """Return the cells at an address, or None if it is no address of cells."""
    if "!" not in address:
        return None
    book = Book(package)
    name, _, cells = address.rpartition("!")
    sheet = book.sheet_named(unquoted(name))
    try:
        area = Area.named(cells)
    except ValueError:
        raise InvalidValue(f"{brief(address)} is no range. Write it as {sheet}!A1:F50.") from None
    rows = range(area.top, min(area.bottom, area.top + _MOST_ROWS) + 1)
    inside = [each for each in book.cells(sheet, rows) if area.holds(each.row, each.column)]
    return address, [*_rows(inside, Formulas(book))]


def _rows(cells: list[Cell], formulas: Formulas) -> Iterator[str]:
    def shown(cell: Cell) -> str:
        value = repr(cell.value) if isinstance(cell.value, str) else cell.text
        if cell.formula is not None:
            value = formulas.text_of(cell) + f" -> {value}" * (cell.value is not None)
        return f"{cell_name(cell.row, cell.column)} {value}"

    return (" | ".join(map(shown, row)) for _, row in groupby(cells, lambda cell: cell.row))
