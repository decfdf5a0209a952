"""Notes on what an edit of cells touches besides those cells."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from heapq import nsmallest

from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.areas import Place, address_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.inputs import Input, Inputs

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


class Sources:
    """The ranges that charts and pivot tables keep a copy of."""

    def __init__(self, book: Book) -> None:
        self._by_note: dict[str, list[Input]] = defaultdict(list)
        inputs, package = Inputs(book), book.package
        for part in package.names:
            if "/charts/chart" in part and part.endswith(".xml"):
                note = f"The source of the chart {part} changed. Excel redraws it on opening."
                for each in package.xml(part).iter("{*}f"):
                    self._by_note[note] += inputs.of(each.text or "", "") or []
        note = "The source of a pivot table changed. It shows old figures until refreshed."
        for each in pivot_sources(book):
            source = each.get("name") or each.get("ref", "")
            self._by_note[note] += inputs.of(source, each.get("sheet", "")) or []

    def notes(self, changed: Iterable[Place], grown_tables: Collection[str]) -> Iterator[str]:
        """Yield a note on each source that these changes reach, unless an earlier call did."""
        if not self._by_note:
            return
        rows: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for sheet, row, column in sorted(changed):
            rows[sheet][column].append(row)
        for note, inputs in list(self._by_note.items()):
            if any(x.table in grown_tables or _holds_any(x, rows[x.sheet]) for x in inputs):
                del self._by_note[note]
                yield note


def _holds_any(source: Input, rows_by_column: dict[int, list[int]]) -> bool:
    top, left, bottom, right = source.area
    return any(
        left <= column <= right and bisect_left(rows, top) < bisect_left(rows, bottom + 1)
        for column, rows in rows_by_column.items()
    )
