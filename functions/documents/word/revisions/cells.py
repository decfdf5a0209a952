"""Removes a table's tracked rows and cells, and keeps the other cells on the table's grid."""

from collections import defaultdict

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    children_named,
    ensure_in_order,
    qualified,
    remove,
    whole_number,
    word_attribute,
)
from functions.documents.paragraphs.table_grid import CELL_PROPERTIES, GridCell, cells_of
from functions.documents.word.revisions.removing import Remover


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
            columns -= _absorb_merged(
                cells, going, [whole_number(word_attribute(each, "w")) for each in grid]
            )
    if kept and len(grid) == max(cells[-1].columns.stop for cells in kept):
        widest = (
            x for cells, x in zip(kept, lost, strict=True) if cells[-1].columns.stop == len(grid)
        )
        for column in set.intersection(*widest):
            remove(grid[column])


def _pass_on_merges(rows: dict[Element, list[GridCell]], going: set[Element]) -> None:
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


def _absorb_merged(cells: list[GridCell], going: set[Element], widths: list[int]) -> set[int]:
    """Let cells span the columns of those that were merged into them, and return these columns.

    Word tracks a merge as deleted cells, and gives the first its new width but not its new span.
    """
    absorbed: set[int] = set()
    for index, cell in enumerate(cells):
        width = cell.element.find("{*}tcPr/{*}tcW")
        if cell.element in going or width is None:
            continue
        scale = sum(widths) / 5000 if word_attribute(width, "type") == "pct" else 1
        wanted = whole_number(word_attribute(width, "w")) * scale
        start, stop = cell.columns.start, cell.columns.stop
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
