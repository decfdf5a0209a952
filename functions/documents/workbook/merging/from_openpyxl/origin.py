"""Refuses a workbook that was not loaded from the original, or was loaded without formulas."""

from collections import Counter
from collections.abc import Iterable

from openpyxl.writer.theme import theme_xml

from functions.documents.errors import CannotEdit
from functions.documents.opc.relationships import ROOT
from functions.documents.workbook.book import Book, Cell
from functions.documents.workbook.merging.from_openpyxl.pairing import SheetPairs


def check_loaded_from(original: Book, base: Book, edited: Book, pairs: SheetPairs) -> None:
    """Refuse a workbook that was not loaded from the original, whose data it would take on."""
    is_as_old = not _created(original) or _created(base) == _created(edited)
    creator = _property(edited, "creator")
    has_new_creator = creator == "openpyxl" and creator != _property(base, "creator")
    is_fresh = _has_default_theme(edited) and not _has_default_theme(base)
    if is_fresh or not (is_as_old or (pairs.share_cells and not has_new_creator)):
        raise CannotEdit(
            "The edited workbook was not loaded from the original, so it has no changes to carry. "
            "Make them in openpyxl.load_workbook of the original, or store the new workbook as a "
            "file of its own."
        )


def check_has_formulas(original: Book, edited: Book, *, is_data_only: bool) -> None:
    """Refuse a workbook in which loading it with `data_only` has replaced the formulas."""
    if is_data_only:
        is_flattened = bool(_formulas(original))
    elif len(formulas := _formulas(original)) < 2 or formulas & _formulas(edited):
        is_flattened = False
    else:
        is_flattened = _holds_the_results(original, edited)
    if is_flattened:
        raise CannotEdit(
            "reapply would replace every formula, as after load_workbook(data_only=True). Load "
            "the workbook without that, and read its results with documents.cells. To replace "
            "formulas with their results on purpose, use set_cells."
        )


def _formulas(book: Book) -> set[str]:
    return {each.text for sheet in book.sheets for each in book.grid(sheet).formulas()} - {""}


def _holds_the_results(original: Book, edited: Book) -> bool:
    """Return whether most results of the original's formulas have become constants."""
    formulas = [each for sheet in edited.sheets for each in edited.grid(sheet).formulas()]
    results = _values(each for each in original.all_cells() if each.formula is not None)
    if not results or any(each.attributes for each in formulas):  # An array's look like constants.
        return not formulas
    had, has = (
        _values(x for x in each.all_cells() if x.formula is None) for each in (original, edited)
    )
    return ((has - had) & results).total() * 2 > results.total()


def _values(cells: Iterable[Cell]) -> Counter[object]:
    return Counter(_rounded(each) for each in cells if each.value not in (None, ""))


def _rounded(cell: Cell) -> object:
    return f"{cell.value:.12g}" if isinstance(cell.value, float) else cell.value


def _created(book: Book) -> str:
    """Return the minute in which a workbook was made. Some programs drop the seconds."""
    return (_property(book, "created") or "")[: len("2026-01-31T12:00")]


def _property(book: Book, name: str) -> str | None:
    parts = book.package.related(ROOT, "core-properties")
    return book.package.xml(parts[0]).findtext(f"{{*}}{name}") if parts else None


def _has_default_theme(book: Book) -> bool:
    themes = book.package.related(book.package.main, "theme")
    return any(book.package.read(each) == theme_xml.encode() for each in themes)
