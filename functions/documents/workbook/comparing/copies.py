"""Recognises a new sheet as a copy, so that only what differs from a true copy is listed."""

from functions.documents.opc.package import Package
from functions.documents.workbook.aligning.books import BookAlignment, Tab
from functions.documents.workbook.book import Book
from functions.documents.workbook.structure.sheets.copying import copy_contents
from ontology.errors import OntologyError

_ALIKE = 0.8
_ALIKE_IF_NEXT = 0.5
"""Enough for the sheet just before a new one, as when a month is copied and its figures cleared."""


def copied_sheets(alignment: BookAlignment) -> dict[str, Tab]:
    """Return the old sheet that each new one seems to be a copy of, by the new one's name."""
    copies = {}
    for index, sheet in enumerate(alignment.sheets):
        if sheet.old is None and sheet.new and sheet.new.sample:
            # Of equals, the nearest before it wins, since that is where a copy is put.
            nearest_first = [*reversed(alignment.sheets[:index]), *alignment.sheets[index:]]
            scores = {x.old: _likeness(x.old, sheet.new) for x in nearest_first if x.old and x.new}
            previous = alignment.sheets[index - 1].old if index else None
            likely = [
                x for x in scores if scores[x] >= (_ALIKE_IF_NEXT if x is previous else _ALIKE)
            ]
            if likely and not alignment.of_old_sheet(sheet.new.name):
                copies[sheet.new.name] = max(likely, key=scores.__getitem__)
    return copies


def with_copies(original: Package, copies: dict[str, Tab]) -> Package | None:
    """Return the old file as `copy_sheet` would leave it, or None if that cannot be done."""
    package = Package(original.snapshot(), original.filename)
    try:
        for name, source in reversed(copies.items()):
            copy_contents(Book(package), source.name, name)
    except OntologyError:
        return None
    return Package(package.snapshot(), original.filename)


def _likeness(one: Tab, other: Tab) -> float:
    return len(one.sample & other.sample) / max(len(one.sample), len(other.sample))
