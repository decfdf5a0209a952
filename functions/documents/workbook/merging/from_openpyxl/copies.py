"""Refuses a copy of a sheet in which cells have moved and their formulas have not followed."""

from functions.documents.errors import CannotEdit
from functions.documents.workbook.aligning.contents import SheetContent
from functions.documents.workbook.axes import Layout
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.from_openpyxl import stale_references
from functions.documents.workbook.merging.from_openpyxl.displaced import DisplacedCells


def check_copies(base: Book, edited: Book) -> None:
    """Compare each new sheet with the old sheet that has most of its formulas, if any has."""
    for sheet in edited.sheets:
        if base.grid(sheet).rows or not (formulas := _formulas(edited, sheet)):
            continue
        shared = {each: len(formulas & _formulas(base, each)) for each in base.sheets}
        if shared[source := max(shared, key=shared.__getitem__)]:
            _check_copy(_content(base, source), _content(edited, sheet))


def _check_copy(source: SheetContent, copy: SheetContent) -> None:
    cells = DisplacedCells(source, copy, Layout(), is_sorted=False)
    if problem := next(stale_references.left_behind_on_copy(cells), None):
        raise CannotEdit(
            f"{copy.name} has formulas that were copied from {source.name}. {problem} Use "
            "documents.copy_sheet and then insert_rows, delete_rows, insert_columns or "
            "delete_columns, or write the formulas for their new places."
        )


def _formulas(book: Book, sheet: str) -> set[str]:
    return {each.text for each in book.grid(sheet).formulas() if each.text}


def _content(book: Book, sheet: str) -> SheetContent:
    content = SheetContent(book, sheet, lambda _style: None)
    content.read(content.xml_rows)
    return content
