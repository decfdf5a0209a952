"""Refuses the changes that openpyxl can make, but that would alter what kind of file this is."""

from functions.documents.errors import CannotEdit
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.versions import Versions


def refuse_uncarried(versions: Versions) -> None:
    """Raise `CannotEdit` for a change to the date system, to being a template, or to the macros."""
    base, edited = versions.base, versions.edited
    if base.epoch != edited.epoch:
        raise CannotEdit(
            "reapply cannot carry a change of the date system, which would move the dates that "
            "openpyxl does not see. Leave workbook.epoch as it was loaded."
        )
    if _is_template(base) != _is_template(edited):
        raise CannotEdit(
            "reapply cannot turn a workbook into a template, or a template into a workbook. Leave "
            "workbook.template as it was loaded."
        )
    if _macros(edited) and _macros(edited) != _macros(versions.target):
        raise CannotEdit(
            "reapply cannot carry other macros than those of the original. Load the workbook "
            "without keep_vba, and the original's macros stay."
        )


def _is_template(book: Book) -> bool:
    return "template" in (book.package.content_type(book.package.main) or "")


def _macros(book: Book) -> list[bytes]:
    package = book.package
    return [package.read(each) for each in package.related(package.main, "vbaProject")]
