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
    had_results = bool(stored_results(before, formulas))
    if formulas and not had_results:
        edited = recalculate(edited)  # There are no results to keep, so all can be calculated.
    package = Package(source_of(edited)[0])
    notes = [*keep_removed_data_out(package, before, plain), *noteworthy(edited.notes)]
    data = package.snapshot().zipped()
    return Edited(data, filename, [*_restored(Package(data), plain, had_results), *notes])


def _check_suffix(filename: str, needed: str) -> None:
    """Refuse a name that changes the format, as .xlsx does for a workbook with macros."""
    name = PurePath(filename)
    if name.suffix.lower() in SUFFIXES["workbook"] and name.suffix.lower() != needed:
        raise CannotEdit(
            f"The original is an {needed} file. Store it as {name.stem + needed!r}, to keep that "
            "format."
        )


def _restored(repaired: Package, plain: Package, had_results: bool) -> list[str]:
    # The diff's count of results would take in those of new formulas, and miss those that moved.
    losses = [each for each in compare(repaired, plain).losses if "formula result" not in each]
    cells = repaired.view(Book).all_cells()
    if had_results and any(x.formula is not None and x.value is not None for x in cells):
        losses.insert(0, "the results of formulas")
    if losses:
        return [f"Restored what openpyxl's save lacked: {listing(losses, _MOST_LISTED)}."]
    return []
