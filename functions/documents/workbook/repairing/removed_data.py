"""Keeps a repair from bringing back values that the code took out of a workbook's cells.

A file holds copies of its cells' values in many places. openpyxl drops most of those, so a workbook
that code has redacted is clean until they are restored.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeAlias

from functions.documents.errors import CannotEdit, UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import Element, ancestor_of, qualified, remove, tag_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.strings import text_of, unescaped

_Value: TypeAlias = str | float

_CHARTS = re.compile(r"xl/charts/[^/]*\.xml", re.IGNORECASE)
# These are either the cells themselves, or have no place for their values.
_WITHOUT_COPIES = re.compile(
    r"xl/((worksheets|theme)/[^/]*|sharedStrings|styles|workbook|calcChain)\.xml|docProps/app\.xml",
    re.IGNORECASE,
)
_DATA_MODEL = "xl/model/"
_DIGITS = 12  # Programs round the copy of a number in different ways.


def keep_removed_data_out(repaired: Package, original: Book, plain: Package) -> None:
    """Take out of a repaired file each copy of a removed value that `plain` does not have too.

    Raise `CannotEdit` if one is in a place from which it cannot be taken.
    """
    book = Book(repaired)
    _empty_unused_strings(book)
    if not (gone := _cell_values(original) - _cell_values(book)):
        return
    if previews := [each.id for each in repaired.relationships(ROOT) if each.type == "thumbnail"]:
        repaired.unrelate(ROOT, previews)
    if models := [part for part in repaired.names if part.lower().startswith(_DATA_MODEL)]:
        raise _refusal(models[0], "may hold")  # It copies tables, in a form that we cannot read.
    gone -= {value for part in plain.names for value, _ in _copies_in(plain, part)}
    for part in repaired.names:
        for holder in [each for value, each in _copies_in(repaired, part) if value in gone]:
            point = holder if tag_of(holder) == "pt" else ancestor_of(holder, "pt")
            if point is None or not _CHARTS.fullmatch(part):
                raise _refusal(part, "holds")
            repaired.changed(part)
            remove(point)  # It is only a cache, which Excel fills again from the cells.


def _empty_unused_strings(book: Book) -> None:
    """Empty the shared strings that no cell has. They stay in place, so that no index changes."""
    used = {
        int(cell.findtext("{*}v") or -1)
        for sheet in book.sheets
        for _, _, cell in book.grid(sheet).cells(book.grid(sheet).rows)
        if cell.get("t") == "s"
    }
    for index, string in enumerate(book.strings):
        if index not in used and text_of(string):
            for part in book.package.related(book.package.main, "sharedStrings"):
                book.package.changed(part)
            string[:] = [string.makeelement(qualified(string, "t"))]


def _cell_values(book: Book) -> set[_Value]:
    """Return the texts and numbers in a workbook's cells, including the results of formulas."""
    values: set[_Value] = set()
    for cell in book.all_cells():
        if isinstance(cell.value, str):
            if not cell.is_error:
                values.add(_comparable(cell.value))
        elif cell.value is not None and not isinstance(cell.value, bool):
            values.add(_comparable(cell.element.findtext("{*}v", "")))
    return values - {""}


def _copies_in(package: Package, part: str) -> Iterator[tuple[_Value, Element]]:
    """Yield what in a part may be a copy of a cell's value, each with the element that holds it."""
    if not part.endswith(".xml") or _WITHOUT_COPIES.fullmatch(part):
        return
    with suppress(UnreadableFile):
        for element in package.xml(part).iter("{*}*"):
            if (stored := element.get("v")) is not None:  # As in a pivot's cache.
                yield _comparable(unescaped(stored)), element
            if element.text:
                value = _comparable(unescaped(element.text))
                # Any other number is a position, a size or an index.
                if isinstance(value, str) or tag_of(element) in ("v", "pt", "t"):
                    yield value, element


def _comparable(text: str) -> _Value:
    try:
        return float(f"{float(text):.{_DIGITS}g}")
    except ValueError:
        return text.strip()


def _refusal(part: str, verb: str) -> CannotEdit:
    return CannotEdit(
        f"The original's part {part} {verb} values that the code removed from the cells, and a "
        "repair would bring them back. If that is acceptable, store "
        "documents.reapply(original, workbook)."
    )
