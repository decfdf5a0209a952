"""Stores the formulas of names, rules and tables as Excel does, if they are new or changed."""

from functions.documents.opc.xml import Element, ancestor_of, tag_of
from functions.documents.workbook.aligning.following import respelled
from functions.documents.workbook.areas import quoted
from functions.documents.workbook.book import Book
from functions.documents.workbook.editing.formula_entry import stored_text
from functions.documents.workbook.strings import escaped, unescaped
from functions.documents.workbook.tables import Table

_TAGS = """
    formula formula1 formula2 definedName calculatedColumnFormula totalsRowFormula
"""
_MARK = "ontofn-formula"
"""A temporary attribute that repeats a formula, so that a merge carries it only with a new one."""


def mark_formulas(root: Element) -> None:
    """Prepare the formulas of a portable tree for comparing, and for storing once merged."""
    for each in root.iter(*(f"{{*}}{tag}" for tag in _TAGS.split())):
        if text := (each.text or "").strip().removeprefix("="):
            each.text = respelled(text)
            each.set(_MARK, each.text)


def store_rules(book: Book, sheet: str, frame: Element) -> None:
    """Store the formulas that were merged into a sheet's validations and conditional formats."""
    for each in frame.iterfind(f".//*[@{_MARK}]"):
        rule = ancestor_of(each, "dataValidation", "conditionalFormatting")
        noun = "validation" if tag_of(each) != "formula" else "conditional format"
        cells = "" if rule is None else rule.get("sqref", "")
        _store(book, each, f"the {noun} of {quoted(sheet)}!{cells}", sheet)


def store_names_and_tables(book: Book) -> None:
    """Store the formulas that were merged into names and tables, which may use one another."""
    for name in book.names:
        if name.element.get(_MARK):
            _store(book, name.element, f"the name {name.name}", name.sheet)
    for table in book.tables:
        for each in book.package.xml(table.part).iterfind(f".//*[@{_MARK}]"):
            _store(book, each, f"a column of the table {table.name}", table.sheet, table)


def _store(
    book: Book, element: Element, where: str, sheet: str | None, table: Table | None = None
) -> None:
    text = unescaped(element.attrib.pop(_MARK, ""))
    element.text = escaped(stored_text(book, f"={text}", where, sheet, table))
