"""Works out where the cells of a Word table are on its grid, and which are merged."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from functions.documents.opc.xml import Element, children_named, whole_number, word_attribute

WIDEST_SPAN = 1000
CELL_PROPERTIES = ("cnfStyle", "tcW", "gridSpan", "hMerge", "vMerge", "tcBorders", "shd")
"""The first children of a `tcPr`, in the schema's order."""


class GridCell(NamedTuple):
    element: Element
    columns: range
    """The indexes of the grid's columns that it covers."""


def cells_of(row: Element) -> Iterator[GridCell]:
    """Yield a row's cells. The row may start late, and one cell may span several columns."""
    start = _count(row.find("{*}trPr/{*}gridBefore"), least=0)
    for cell in children_named(row, "tc"):
        stop = start + _count(cell.find("{*}tcPr/{*}gridSpan"), least=1)
        yield GridCell(cell, range(start, stop))
        start = stop


def continues_merge(cell: Element | None, direction: Literal["hMerge", "vMerge"]) -> bool:
    """Return whether a cell is merged into the one to its left, or into the one above."""
    merge = None if cell is None else cell.find(f"{{*}}tcPr/{{*}}{direction}")
    return merge is not None and word_attribute(merge) != "restart"


def _count(element: Element | None, least: int) -> int:
    return max(least, min(whole_number(word_attribute(element)), WIDEST_SPAN))
