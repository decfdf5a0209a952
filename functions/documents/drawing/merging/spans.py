"""Keeps the merged cells of a slide's table whole when both sides added rows or columns."""

from itertools import product

from functions.documents.drawing.repairs import recount_merged_rows
from functions.documents.opc.xml import Element, is_true, whole_number


def is_covered(cell: Element) -> bool:
    """Return whether a cell is hidden, because it is merged into another."""
    return is_true(cell.get("hMerge")) or is_true(cell.get("vMerge"))


def spans_are_whole(table: Element) -> bool:
    """Return whether the covered cells are just those that one other cell spans."""
    rows = [row.findall("{*}tc") for row in table.iterfind("{*}tr")]
    cells = {(y, x): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    covered = {place for place, cell in cells.items() if is_covered(cell)}
    for (y, x), cell in cells.items():
        if is_covered(cell):
            continue
        height, width = (max(whole_number(cell.get(each)), 1) for each in ("rowSpan", "gridSpan"))
        if height * width - 1 > len(covered):
            return False
        spanned = set(product(range(y, y + height), range(x, x + width))) - {(y, x)}
        if not spanned <= covered:
            return False
        covered -= spanned
    return not covered


def mend_spans(table: Element) -> bool:
    """Make each span count the rows that it now has, and return whether all are then whole."""
    if spans_are_whole(table):
        return True
    before = _roles_in(table)
    recount_merged_rows(table)
    return _roles_in(table) == before and spans_are_whole(table)


def _roles_in(table: Element) -> list[tuple[bool, bool]]:
    """Return for each cell whether it is covered, and whether it spans rows."""
    return [(is_covered(x), whole_number(x.get("rowSpan")) > 1) for x in table.iter("{*}tc")]
