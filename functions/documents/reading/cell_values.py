"""`cells`: the values in a range of a workbook, or in a table of any format."""

from typing import Any

from functions.documents.files import File
from functions.documents.opening import open_package
from functions.documents.tables.finding import tables_at
from functions.documents.workbook.book import Book
from functions.documents.workbook.reading.cells import values_in


def cells(file: File, where: str, formulas: bool = False) -> list[list[Any]]:
    """Return the rows of values in a range, a sheet, a defined name or a table.

    A result that was never stored is calculated. For one that we doubt, this raises an error.
    With `formulas`, a cell that has a formula gives its text, as in "=B2*2". In a document or a
    deck, `where` is a table's address, and each value is a text, or None under a merged cell and
    where a tracked change deletes the row or the column.
    """
    package = open_package(file)
    if package.kind == "workbook":
        return values_in(package.view(Book), where, formulas)
    return tables_at(package, where)[0].texts()
