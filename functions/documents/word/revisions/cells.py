"""Removes a table's tracked rows and cells, and keeps the other cells on the table's grid."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    ensure_in_order,
    qualified,
    remove,
    tag_of,
    word_attribute,
)
from functions.documents.word.editing.removal import WRAPPERS
from functions.documents.word.revisions.properties import CELL_PROPERTIES
from functions.documents.word.revisions.removing import Remover


class Cell(NamedTuple):
    element: Element
    columns: range


def remove_rows_and_cells(going: list[Element], remover: Remover) -> None:
    """Remove these rows and cells. A row or a table that has none left goes too."""
    by_table: dict[Element | None, list[Element]] = defaultdict(list)
    for each in going:
        by_table[ancestor_of(each, "tbl")].append(each)
    for table, elements in by_table.items():
        if table is not None:
            _prepare(table, set(elements))
        for each in elements:
            if remover.has(each):
                remover.remove(each)


def _prepare(table: Element, going: set[Element]) -> None:
    rows = {row: list(cells_of(row)) for row in children_named(table, "tr")}
    _pass_on_merges(rows, going)
    kept = [cells for row, cells in rows.items() if cells and row not in going]
    grid = table.findall("{*}tblGrid/{*}gridCol")
    lost = [{n for x in cells if x.element in going for n in x.columns} for cells in kept]
    for cells, columns in zip(kept, lost, strict=True):
        if columns:
            columns -= _absorb_merged(cells, going, [_number(each, "w", 0) for each in grid])
    if kept and len(grid) == max(cells[-1].columns.stop for cells in kept):
        widest = (
            x for cells, x in zip(kept, lost, strict=True) if cells[-1].columns.stop == len(grid)
        )
        for column in set.intersection(*widest):
            remove(grid[column])


def _pass_on_merges(rows: dict[Element, list[Cell]], going: set[Element]) -> None:
    """Where the first row of a merged cell goes, let the merged cell start in the next row."""
    headless: set[int] = set()
    for row, cells in rows.items():
        merges = {x.columns.start: x.element.find("{*}tcPr/{*}vMerge") for x in cells}
        if row in going:
            headless |= {n for n, merge in merges.items() if word_attribute(merge) == "restart"}
            continue
        for column in headless:
            if (merge := merges.get(column)) is not None:
                merge.set(qualified(merge, "val"), "restart")
        headless = set()


def _absorb_merged(cells: list[Cell], going: set[Element], widths: list[int]) -> set[int]:
    """Let cells span the columns of those that were merged into them, and return these columns.

    Word tracks a merge as deleted cells, and gives the first its new width but not its new span.
    """
    absorbed: set[int] = set()
    for index, cell in enumerate(cells):
        width = cell.element.find("{*}tcPr/{*}tcW")
        if cell.element in going or width is None:
            continue
        scale = sum(widths) / 5000 if word_attribute(width, "type") == "pct" else 1
        wanted, (start, stop) = _number(width, "w", 0) * scale, (cell.columns[0], cell.columns.stop)
        for other in cells[index + 1 :]:
            now, wider = sum(widths[start:stop]), sum(widths[start : other.columns.stop])
            if other.element not in going or abs(wider - wanted) >= abs(now - wanted):
                break
            stop = other.columns.stop
        if stop > cell.columns.stop:
            absorbed.update(range(cell.columns.stop, stop))
            span = ensure_in_order(cell.element[0], "gridSpan", CELL_PROPERTIES)
            span.set(qualified(span, "val"), str(stop - start))
    return absorbed


def cells_of(row: Element) -> Iterator[Cell]:
    """Yield a row's cells, each with the columns of the grid that it covers."""
    start = _number(row.find("{*}trPr/{*}gridBefore"), "val", 0)
    for cell in children_named(row, "tc"):
        stop = start + max(_number(cell.find("{*}tcPr/{*}gridSpan"), "val", 1), 1)
        yield Cell(cell, range(start, stop))
        start = stop


def children_named(parent: Element, name: str) -> Iterator[Element]:
    """Yield the rows of a table or the cells of a row, including those in content controls."""
    for child in parent:
        if tag_of(child) == name:
            yield child
        elif tag_of(child) in WRAPPERS:
            yield from children_named(child, name)


def _number(element: Element | None, attribute: str, default: int) -> int:
    value = word_attribute(element, attribute) or ""
    return int(value) if value.isdecimal() and len(value) < 6 else default
