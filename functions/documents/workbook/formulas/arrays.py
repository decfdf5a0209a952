"""Finds the ranges that array formulas, spills and data tables fill."""

from collections.abc import Iterator

from functions.documents.workbook.area_index import Areas
from functions.documents.workbook.areas import Area
from functions.documents.workbook.book import Book


def arrays_on(book: Book, sheet: str) -> Iterator[tuple[Area, str]]:
    """Yield each range that a formula fills, with its kind: "array", "dataTable" or "spill"."""
    grid = book.grid(sheet)
    with_range = ((number, xml) for number, xml in grid.rows.items() if b"ref" in xml)
    rows = [number for number, xml in with_range if b"array" in xml or b"dataTable" in xml]
    for _, _, cell in grid.cells(rows):
        for formula in cell.iterchildren("{*}f"):
            if (kind := formula.get("t", "")) in ("array", "dataTable") and formula.get("ref"):
                yield grid.area(formula.get("ref")), "spill" if cell.get("cm") else kind


def multi_cell_arrays(book: Book, sheet: str) -> Areas:
    """Return an index of those of `arrays_on` that fill several cells."""
    return Areas(area for area, _ in arrays_on(book, sheet) if area.size > 1)
