"""Works out which results an edit can have changed."""

import math
from collections.abc import Iterator
from functools import cached_property
from heapq import nsmallest

from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.area_index import AreaIndex
from functions.documents.workbook.areas import Area, Cells, Place
from functions.documents.workbook.axes import Axis
from functions.documents.workbook.calculation.needs import SKIPPING_HIDDEN_ROWS, depends_on_position
from functions.documents.workbook.comparing.cells.contents import ChangedSheets
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.dependencies import Propagation
from functions.documents.workbook.formulas.graph import FormulaGraph
from functions.documents.workbook.formulas.inputs import Reading
from functions.documents.workbook.formulas.walks import Walk

_MOST_ORIGINS, _MOST_STEPS = 200, 5_000
"""Distances only order a list, so they are not worth a long search."""


class Causes:
    """The changes to a workbook that bear on its results."""

    def __init__(
        self, alignment: BookAlignment, sheets: ChangedSheets, names: set[str], *, hides_cells: bool
    ) -> None:
        self._alignment, self._sheets, self._hides_cells = alignment, sheets, hides_cells
        self._names = {each.casefold() for each in (*names, *_resized_tables(alignment))}
        self._edited = {(x.name, *cell[:2]) for x, changes in sheets for cell in changes.edited}

    @cached_property
    def affected(self) -> set[Place]:
        """The cells of the new version that have results which may rightly differ."""
        if not self._origins:
            return set()
        graph = self._graph
        own = {each for each in self._origins if graph.block_at(*each)} if graph.blocks else set()
        return own.union(Propagation(graph.dependencies).follow(self._origins))

    def distance_to(self, sheet: str, row: int, column: int) -> float:
        """Return how many formulas lie between the changes and a result, or else infinity."""
        return min(self._distances[sheet].at(row, column), default=math.inf)

    @property
    def _graph(self) -> FormulaGraph:
        return self._alignment.new.package.view(FormulaGraph)

    @cached_property
    def _origins(self) -> set[Place]:
        return {*self._edited, *self._moved(), *self._sensitive()}

    @cached_property
    def _distances(self) -> dict[str, AreaIndex[int]]:
        origins = (
            Cells(x[0], Area.of_cell(*x[1:])) for x in nsmallest(_MOST_ORIGINS, self._origins)
        )
        readers = (run for cells in origins for run in self._graph.readers_of(cells))
        reached = Walk.downstream(self._graph, readers, _MOST_STEPS).distances
        entries: dict[str, list[tuple[Area, int]]] = {x: [] for x in self._alignment.new.sheets}
        for run, distance in reached.items():
            entries[run.block.sheet].append((run.cells.area, distance))
        return {sheet: AreaIndex(each) for sheet, each in entries.items()}

    def _moved(self) -> Iterator[Place]:
        """Yield the cells that changed places, and those next to an insertion or a deletion."""
        for sheet, _ in self._sheets:
            if not sheet.layout.is_unchanged:
                rows, columns = _disturbed(sheet.layout.rows), _disturbed(sheet.layout.columns)
                cells = sheet.new.content.cells
                used = {column for row in cells.values() for column in row}
                yield from ((sheet.name, row, column) for row in rows for column in used)
                yield from ((sheet.name, row, column) for row in cells for column in columns)

    def _sensitive(self) -> list[Place]:
        """Return the formulas that a changed name, a move or a hidden row affects by itself."""
        alignment = self._alignment
        are_sheets_rearranged = any(x.is_moved or not (x.old and x.new) for x in alignment.sheets)
        has_moved = alignment.moves_references or are_sheets_rearranged

        def is_affected(block: Block, reading: Reading) -> bool:
            return bool(
                reading.names & self._names
                or (has_moved and depends_on_position(block, reading))
                or (are_sheets_rearranged and len({each.sheet for each in reading.ranges}) > 1)
                or (self._hides_cells and reading.functions & SKIPPING_HIDDEN_ROWS)
            )

        is_possible = self._names or has_moved or self._hides_cells
        return self._graph.dependencies.places_where(is_affected) if is_possible else []


def _resized_tables(alignment: BookAlignment) -> list[str]:
    sizes = {each.name: len(each.area.rows) for each in alignment.old.tables}
    return [x.name for x in alignment.new.tables if sizes.get(x.name) != len(x.area.rows)]


def _disturbed(axis: Axis) -> set[int]:
    """Return the new numbers of those that changed places, or are next to what came or went."""
    inserted = [number for gap in axis.inserted for number in (gap.start - 1, gap.stop)]
    deleted = [axis.new_number(n) for gap in axis.deleted for n in (gap.start - 1, gap.stop)]
    return {number for number in (*axis.reordered, *inserted, *deleted) if number}
