"""Notes on what an edit of cells touches besides those cells."""

from collections.abc import Collection, Iterator
from heapq import nsmallest

from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.areas import Place, address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.inputs import Inputs

_MOST_LISTED = 10


def listed(places: Collection[Place]) -> str:
    """Return the addresses of the first few cells, and how many more there are."""
    names = [str(address_of(*each)) for each in nsmallest(_MOST_LISTED, places)]
    if len(places) > _MOST_LISTED:
        names.append(f"and {len(places) - _MOST_LISTED:,} more")
    return ", ".join(names)


def pivot_sources(book: Book) -> Iterator[Element]:
    """Yield the element that names each pivot table's range or table."""
    for part in book.package.related(book.package.main, "pivotCacheDefinition"):
        yield from book.package.xml(part).iter("{*}worksheetSource")


def is_protected(book: Book) -> bool:
    """Return whether a workbook's structure is locked."""
    locks = book.root.iterchildren("{*}workbookProtection")
    return any(is_true(each.get("lockStructure")) for each in locks)


class PivotSources:
    """The ranges that pivot tables keep a copy of."""

    def __init__(self, book: Book) -> None:
        inputs = Inputs(book)
        self._ranges = [
            each
            for source in pivot_sources(book)
            for each in inputs.of(
                source.get("name") or source.get("ref", ""), source.get("sheet", "")
            )
            or ()
        ]

    def are_reached(self, changed: Collection[Place], grown_tables: Collection[str]) -> bool:
        """Return whether any of them holds one of these cells, or is one of these tables."""
        return any(
            each.table in grown_tables
            or any(at[0] == each.sheet and each.area.holds(at[1], at[2]) for at in changed)
            for each in self._ranges
        )
