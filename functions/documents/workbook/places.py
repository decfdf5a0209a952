"""Works with many cells at once, each given by its `Place`."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from heapq import nsmallest

from functions.documents.workbook.areas import Area, Place, address_of

_MOST_LISTED = 10


def listed(places: Collection[Place]) -> str:
    """Return the addresses of the first few cells, and how many more there are."""
    names = [str(address_of(*each)) for each in nsmallest(_MOST_LISTED, places)]
    if len(places) > _MOST_LISTED:
        names.append(f"and {len(places) - _MOST_LISTED:,} more")
    return ", ".join(names)


def places_in(sheet: str, area: Area) -> list[Place]:
    """Return every cell of an area, row by row."""
    return [(sheet, row, column) for row in area.rows for column in area.columns]


def rows_by_sheet(places: Iterable[Place]) -> dict[str, dict[int, list[int]]]:
    """Return the columns of some cells, by their sheet and row."""
    found: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for sheet, row, column in places:
        found[sheet][row].append(column)
    return found
