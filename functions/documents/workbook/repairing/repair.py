"""Repairs one workbook, and says what that restored."""

from pathlib import PurePath

from functions.documents.comparing import compare
from functions.documents.editing.notes import noteworthy
from functions.documents.errors import CannotEdit
from functions.documents.files import Edited, source_of
from functions.documents.formats import SUFFIXES
from functions.documents.opc.package import Package
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.stored import stored_results
from functions.documents.workbook.editing.recalculating import recalculate
from functions.documents.workbook.merging.reapplying import reapply
from functions.documents.workbook.repairing.removed_data import keep_removed_data_out
from ontology.errors import listing

_MOST_LISTED = 30


def repair(original: bytes, saved: bytes, filename: str, *, is_data_only: bool) -> Edited:
    """Return `original` with the changes that openpyxl saved, or raise `CannotEdit`."""
    before, plain = Book(Package(original)), Package(saved)
    formulas = [cell.place for cell in before.all_cells() if cell.formula is not None]
    if is_data_only and formulas:
        raise CannotEdit(
            "It was loaded with data_only=True, which puts results in the place of formulas. To "
            "keep the formulas, load it without that, and read results with documents.cells. To "
            "export the results alone, copy them into a new workbook with another name."
        )
    _check_suffix(filename, before.package.suffix)
    edited = reapply(original, saved)
    if formulas and not stored_results(before, formulas):
        edited = recalculate(edited)  # There are no results to keep, so all can be calculated.
    package = Package(source_of(edited)[0])
    notes = [*keep_removed_data_out(package, before, plain), *noteworthy(edited.notes)]
    data = package.snapshot().zipped()
    return Edited(data, filename, [*_restored(Package(data), plain), *notes])


def _check_suffix(filename: str, needed: str) -> None:
    """Refuse a name that changes the format, as .xlsx does for a workbook with macros."""
    name = PurePath(filename)
    if name.suffix.lower() in SUFFIXES["workbook"] and name.suffix.lower() != needed:
        raise CannotEdit(
            f"The original is an {needed} file. Store it as {name.stem + needed!r}, to keep that "
            "format."
        )


def _restored(repaired: Package, plain: Package) -> list[str]:
    if losses := compare(repaired, plain).losses:
        return [f"Restored what openpyxl's save lacked: {listing(losses, _MOST_LISTED)}."]
    return []
