"""Keeps a repair from bringing back values that the code took out of a workbook's cells.

A file holds copies of its cells' values in many places. openpyxl drops most of those, so a workbook
that code has redacted is clean until they are restored.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from posixpath import dirname
from typing import TypeAlias

from functions.documents.errors import CannotEdit, UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, remove, tag_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.strings import unescaped
from functions.documents.workbook.structure.leftovers import (
    erase_unused_strings,
    remove_preview,
)

_Value: TypeAlias = str | float

_CHART_SOURCES = (
    *("numRef", "strRef", "multiLvlStrRef", "numDim", "strDim"),
    *("datalabelsRange", "dlblFTEntry"),
)
# These are either the cells themselves, or have no place for their values.
_WITHOUT_COPIES = re.compile(
    r"xl/((worksheets|theme|richData)/[^/]*|sharedStrings|styles|workbook|calcChain)\.xml"
    r"|docProps/app\.xml",
    re.IGNORECASE,
)
_DATA_MODEL = "xl/model/"
_DIGITS = 12  # Programs round the copy of a number in different ways.
_IN_A_PIVOT = (
    "A pivot table's cache still holds values that were removed from the cells, as it does in the "
    "file that openpyxl saved. If they must go, copy the cells that may stay into a new workbook."
)


def keep_removed_data_out(repaired: Package, original: Book, plain: Package) -> list[str]:
    """Take the copies of removed values out of a repaired file, and return notes on any that stay.

    A copy may stay only if `plain`, the file that openpyxl saved, has it in the same kind of part.
    Raise `CannotEdit` for any other that cannot be taken out.
    """
    book = Book(repaired)
    erase_unused_strings(book)
    _remove_former_commenters(repaired, original.package)
    pictures = repaired.related(repaired.main, "richValueRel")
    if pictures and _rich_cells(book) < _rich_cells(original):
        raise _refusal(pictures[0], "may hold")
    if not (gone := _cell_values(original) - _cell_values(book)):
        return []
    if models := [part for part in repaired.names if part.lower().startswith(_DATA_MODEL)]:
        raise _refusal(models[0], "may hold")  # It copies tables, in a form that we cannot read.
    remove_preview(repaired)
    kept = {(dirname(part), value) for part, value, _ in _copies_in(plain) if value in gone}
    notes = []
    for part, value, holder in [each for each in _copies_in(repaired) if each[1] in gone]:
        if (point := _cached_point(holder)) is not None:
            repaired.changed(part)
            remove(point)  # Excel fills a chart's cache again from the cells.
        elif _is_in_linked_shape(holder):
            repaired.changed(part)
            holder.text = ""  # And a linked shape's text from its cell.
        elif (dirname(part), value) not in kept:
            raise _refusal(part, "holds")
        elif "pivotCache" in part:
            notes = [_IN_A_PIVOT]
    return notes


def _cached_point(holder: Element) -> Element | None:
    """Return the point of a chart's cache of its own workbook's cells that holds this, if any."""
    point = holder if tag_of(holder) == "pt" else ancestor_of(holder, "pt")
    source = ancestor_of(holder, *_CHART_SOURCES)
    is_of_own_cells = source is not None and "[" not in source.findtext("{*}f", "[")
    return point if is_of_own_cells else None


def _is_in_linked_shape(holder: Element) -> bool:
    shape = ancestor_of(holder, "sp")
    return shape is not None and bool(shape.get("textlink"))


def _remove_former_commenters(repaired: Package, original: Package) -> None:
    """Remove the name and address of each person whose threaded comments were all deleted."""
    if gone := _commenters(original) - _commenters(repaired):
        for part in repaired.related(repaired.main, "person"):
            for person in [x for x in repaired.changed(part) if x.get("id") in gone]:
                remove(person)


def _commenters(package: Package) -> set[str]:
    """Return the ids of the people who wrote threaded comments, or are mentioned in one."""
    sheets = package.related(package.main, "worksheet")
    threads = [package.xml(x) for each in sheets for x in package.related(each, "threadedComment")]
    return {id for each in threads for id in each.xpath(".//@personId | .//@mentionpersonId")}


def _rich_cells(book: Book) -> int:
    """Count the cells that hold a picture or linked data."""
    return sum(cell.element.get("vm") is not None for cell in book.all_cells())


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


def _copies_in(package: Package) -> Iterator[tuple[str, _Value, Element]]:
    """Yield what may be a copy of a cell's value, with the part and the element that hold it."""
    for part in package.names:
        if part.endswith(".xml") and not _WITHOUT_COPIES.fullmatch(part):
            with suppress(UnreadableFile):
                for element in package.xml(part).iter("{*}*"):
                    yield from ((part, value, element) for value in _values_of(element))


def _values_of(element: Element) -> Iterator[_Value]:
    if (stored := element.get("v")) is not None and tag_of(element) in ("s", "n"):
        yield _comparable(unescaped(stored))  # A text or a number in a pivot's cache.
    if element.text:
        value = _comparable(unescaped(element.text))
        # Any other number is a position, a size or an index.
        if isinstance(value, str) or tag_of(element) in ("v", "pt", "t"):
            yield value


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
