"""Words lists of page numbers."""

from collections.abc import Iterable
from itertools import groupby

from functions.documents.addresses import Numbered
from ontology.errors import listing

_MOST_RANGES = 10


def page_ranges(numbers: Iterable[int]) -> list[Numbered]:
    """Return rising page numbers as ranges, such as "page 2" and "page 5 to 9"."""
    runs = groupby(enumerate(numbers), lambda each: each[1] - each[0])
    members = ([number for _, number in run] for _, run in runs)
    return [Numbered("page", each[0], each[-1]) for each in members]


def listed_pages(numbers: Iterable[int]) -> str:
    """Return the first few ranges of rising page numbers, as in "page 2, page 5 to 9"."""
    return listing([str(each) for each in page_ranges(numbers)], _MOST_RANGES)
