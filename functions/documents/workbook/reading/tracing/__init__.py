"""`trace`: what feeds a cell, and what it feeds."""

from functions.documents.files import File
from functions.documents.opening import open_package
from functions.documents.workbook.areas import Area, Cells
from functions.documents.workbook.book import Book
from functions.documents.workbook.reading.selections import NotCells, select
from functions.documents.workbook.reading.tracing.report import trace_cells, trace_name
from ontology.errors import InvalidValue, brief


def trace(file: File, cell: str) -> str:
    """Return, as Markdown, what feeds a cell and what it feeds, with labels and values.

    `cell` is an address such as "Summary!B9", a range, or a defined name.
    """
    package = open_package(file)
    if package.kind != "workbook":
        raise InvalidValue(f"{package.label} is a {package.kind}, which has no cells to trace.")
    book = package.view(Book)
    try:
        found = select(book, cell, sheet_last=True)
    except NotCells as error:
        return trace_name(book, error.defined_name)
    if found.is_sheet:
        first = Cells(found.sheet, Area.of_cell(2, 2))
        raise InvalidValue(
            f"{brief(cell)} is a whole sheet. Give one of its cells, such as {first}."
        )
    return trace_cells(book, Cells(found.sheet, found.area))
