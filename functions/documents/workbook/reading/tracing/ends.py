"""Finds the two ends of a trace: the constants that feed it, and the formulas that none reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from functions.documents.workbook.areas import Area, Cells, runs_in
from functions.documents.workbook.formulas.graph import FormulaGraph, Run
from functions.documents.workbook.formulas.walks import gaps_in

_MOST_ROWS_ONE_BY_ONE = 6
_MOST_COLUMNS_SPLIT = 200


def unread_among(graph: FormulaGraph, runs: Iterable[Run]) -> Iterator[Run]:
    """Yield the parts of some runs that no formula reads."""
    for run in runs:
        block = run.block
        if block.fills:
            if not any(graph.readers_of(run.cells)):
                yield run
            continue
        rows = range(run.top, run.bottom + 1)
        for unread in runs_in(x for x in rows if not graph.is_read(block.sheet, x, block.column)):
            yield Run(block, unread[0], unread[-1])


def constants_in(graph: FormulaGraph, ranges: Iterable[Cells]) -> list[Cells]:
    """Return the parts of some ranges that have no formulas. A short range is given row by row."""
    parts = [x for each in dict.fromkeys(ranges) for x in _without_formulas(graph, each)]
    order = {each: index for index, each in enumerate(dict.fromkeys(parts))}
    side_by_side: dict[tuple[str, int, int], list[Cells]] = defaultdict(list)
    for each in sorted(order, key=lambda each: each.area.left):
        sheet, area = each.sheet, each.area
        row = side_by_side[sheet, area.top, area.bottom]
        if area.top == area.bottom and row and area.left <= row[-1].area.right + 1:
            joined = Cells(sheet, row[-1].area.joined(area.top, area.right))
            order[joined] = min(order[row.pop()], order[each])
            each = joined
        row.append(each)
    return sorted((x for row in side_by_side.values() for x in row), key=order.__getitem__)


def _without_formulas(graph: FormulaGraph, cells: Cells) -> Iterator[Cells]:
    top, left, bottom, right = cells.area
    taken = [each.cells.area for each in graph.formulas_in(cells)]
    areas = [cells.area]
    if taken and right - left < _MOST_COLUMNS_SPLIT:
        areas = [
            Area(first, column, last, column)
            for column in cells.area.columns
            for first, last in gaps_in(
                top, bottom, sorted((x.top, x.bottom) for x in taken if column in x.columns)
            )
        ]
    for area in areas:
        yield from row_by_row(Cells(cells.sheet, area))


def row_by_row(cells: Cells) -> list[Cells]:
    """Return each row of a short range, so that each gets its label, or a long range whole."""
    sheet, area = cells.sheet, cells.area
    if len(area.rows) > _MOST_ROWS_ONE_BY_ONE:
        return [cells]
    return [Cells(sheet, area._replace(top=row, bottom=row)) for row in area.rows]
