"""Finds a workbook's pivot tables, their caches, and the cells that they are made from."""

from collections.abc import Collection, Iterator

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.workbook.areas import Area, Place
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.inputs import Input, Inputs


def pivots_on(book: Book, sheet: str) -> Iterator[tuple[str, Area]]:
    """Yield the part and the range of each pivot table on a sheet."""
    for part in book.package.related(book.parts[sheet], "pivotTable"):
        for location in book.package.xml(part).iterchildren("{*}location"):
            yield part, book.grid(sheet).area(location.get("ref"))


def caches_of(package: Package, sheet_part: str) -> list[str]:
    """Return the caches of the pivot tables on a sheet."""
    pivots = package.related(sheet_part, "pivotTable")
    return [cache for each in pivots for cache in package.related(each, "pivotCacheDefinition")]


def pivot_sources(book: Book) -> Iterator[Element]:
    """Yield the element that names each pivot table's range or table."""
    for part in book.package.related(book.package.main, "pivotCacheDefinition"):
        yield from book.package.xml(part).iter("{*}worksheetSource")


class PivotSources:
    """The ranges that pivot tables keep a copy of."""

    def __init__(self, book: Book) -> None:
        inputs = Inputs(book)
        self.ranges: list[Input] = []
        for source in pivot_sources(book):
            formula = source.get("name") or source.get("ref", "")
            self.ranges += inputs.of(formula, source.get("sheet", "")) or ()

    def are_reached(self, changed: Collection[Place], grown_tables: Collection[str]) -> bool:
        """Return whether any of them holds one of these cells, or is one of these tables."""
        return any(
            each.table in grown_tables
            or any(at[0] == each.sheet and each.area.holds(at[1], at[2]) for at in changed)
            for each in self.ranges
        )
