"""Tells Excel what to calculate when it opens a file."""

from functions.documents.opc.xml import is_true, qualified, tag_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.stored import promises_no_results

_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


def ask_for_calculation(book: Book) -> None:
    """Have Excel calculate every formula when it opens the file."""
    package = book.package
    settings = package.xml(package.main).find("{*}calcPr")
    if settings is not None and is_true(settings.get("fullCalcOnLoad")):
        return
    root = package.changed(package.main)
    if settings is None:
        settings = root.makeelement(qualified(root, "calcPr"))
        [each for each in root if tag_of(each) in _BEFORE_CALCULATION][-1].addnext(settings)
    settings.set("fullCalcOnLoad", "1")
    if promises_no_results(settings):
        # A file of Excel 2007 would now look like XlsxWriter's, and its zeros like placeholders.
        declare_calculated(book)


def declare_calculated(book: Book) -> None:
    """Record that the workbook has no placeholders, so that a stored 0 counts as a result."""
    for settings in book.package.changed(book.package.main).iterchildren("{*}calcPr"):
        settings.set("calcCompleted", "1")


def drop_calculation_chain(book: Book) -> None:
    """Remove the list of formula cells. Excel makes it anew, and repairs one that is wrong."""
    package = book.package
    if ids := {x.id for x in package.relationships(package.main) if x.type == "calcChain"}:
        package.unrelate(package.main, ids)
