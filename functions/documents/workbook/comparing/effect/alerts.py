"""Turns a finding about any number of cells into a few warnings."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from functions.documents.compare.changes import Alert
from functions.documents.workbook.areas import Area, Cells, Place, address_of, areas_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.settings import WHOLE_WORKBOOK
from functions.documents.workbook.reading.labels import Labels
from ontology.errors import counted, listing

_MOST_WARNINGS = 5


def alerts_about(
    book: Book, found: Mapping[Place, Hashable], describe: Callable[[Place], str], topic: str
) -> Iterator[Alert]:
    """Yield an alert for each of the first few ranges of cells, and one that lists the others.

    Adjacent cells with equal values in `found` make a range. `describe` gives the sentence about a
    range's first cell, and `topic` says what the others have, as in "a new error value".
    """
    ranges = _ranges(found)
    for cells in ranges[:_MOST_WARNINGS]:
        first = cells.sheet, cells.area.top, cells.area.left
        others = f" The same goes for the rest of {cells.area}." if cells.area.size > 1 else ""
        label = book.package.view(Labels).of(cells.sheet, Area.of_cell(*first[1:]))
        yield Alert(address_of(*first), describe(first) + others, label)
    if rest := ranges[_MOST_WARNINGS:]:
        count = counted(sum(each.area.size for each in rest), "more cell")
        yield Alert(
            WHOLE_WORKBOOK, f"It has {count} with {topic}: {listing(list(map(str, rest)), 8)}."
        )


def first_few(alerts: Sequence[Alert], topic: str) -> Iterator[Alert]:
    """Yield the first few alerts about what is not in cells, and one that lists the others."""
    yield from alerts[:_MOST_WARNINGS]
    if rest := [str(each.location) for each in alerts[_MOST_WARNINGS:]]:
        count = counted(len(rest), "more reference")
        yield Alert(WHOLE_WORKBOOK, f"It has {count} with {topic}: {listing(rest, 8)}.")


def _ranges(found: Mapping[Place, Hashable]) -> list[Cells]:
    """Return the ranges in the order in which their first cells were found."""
    alike = defaultdict(list)
    for (sheet, row, column), value in found.items():
        alike[sheet, value].append((row, column))
    order = {place: index for index, place in enumerate(found)}
    ranges = [Cells(key[0], x) for key, places in alike.items() for x in areas_of(sorted(places))]
    return sorted(ranges, key=lambda each: order[each.sheet, each.area.top, each.area.left])
