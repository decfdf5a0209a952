"""Follows formulas up to their inputs or down to their readers, many rows at a time."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.graph import FormulaGraph, Run

_MOST_VISITS = 200
"""A block reached at more distances than this is a running total, and is taken in one step."""


class Walk:
    """The formulas that can be reached from some first ones, the nearest first.

    It gives up after following `most_steps` references.
    """

    def __init__(
        self, first: Iterable[Run], following: Callable[[Run], Iterable[Run]], most_steps: int
    ) -> None:
        self.distances: dict[Run, int] = {}
        """The formulas that were reached, with the number of steps that it took."""
        self.parents: dict[Block, Block | None] = {}
        """Each block that was reached, with the one that first led to it."""
        self.overstated: set[Block] = set()
        """The blocks of which only some of the listed rows may be reached."""
        self.is_complete = True
        self._rows: dict[Block, _Rows] = defaultdict(_Rows)
        self._visits: dict[Block, set[int]] = defaultdict(set)
        self._links: dict[Block | None, set[Block]] = defaultdict(set)
        self._follow(first, following, most_steps)

    @classmethod
    def upstream(cls, graph: FormulaGraph, first: Iterable[Run], most_steps: int) -> "Walk":
        def feeding(run: Run) -> Iterator[Run]:
            return (each for cells in graph.read_by(run) for each in graph.formulas_in(cells))

        return cls(first, feeding, most_steps)

    @classmethod
    def downstream(cls, graph: FormulaGraph, first: Iterable[Run], most_steps: int) -> "Walk":
        return cls(first, lambda run: graph.readers_of(run.cells), most_steps)

    @property
    def runs(self) -> list[Run]:
        return [Run(block, *span) for block in self.parents for span in self._rows[block].spans]

    @property
    def has_loop(self) -> bool:
        """Whether any block leads back to itself, as it does if it has a circular reference."""
        try:
            TopologicalSorter(self._links).prepare()
        except CycleError:
            return True
        return False

    def _follow(
        self, first: Iterable[Run], following: Callable[[Run], Iterable[Run]], most_steps: int
    ) -> None:
        pending: deque[tuple[Block | None, int, Iterable[Run]]] = deque([(None, 0, first)])
        steps = 0
        while pending:
            parent, distance, runs = pending.popleft()
            for run in runs:
                if (steps := steps + 1) > most_steps:
                    self.is_complete = False
                    return
                self.parents.setdefault(run.block, parent)
                self._links[parent].add(run.block)
                for new in self._take(run, distance):
                    self.distances[new] = distance
                    pending.append((run.block, distance + 1, following(new)))

    def _take(self, run: Run, distance: int) -> Iterator[Run]:
        """Yield the parts of a run that were not reached before."""
        block, top, bottom = run
        rows = self._rows[block]
        new = rows.add(top, bottom)
        if new:
            self._visits[block].add(distance)
        if new and len(self._visits[block]) > _MOST_VISITS:
            if len(rows.spans) > 1:
                self.overstated.add(block)
            first, last = rows.spans[0][0], rows.spans[-1][1]
            is_rising = new[0][0] == first
            new += rows.add(block.top, last) if is_rising else rows.add(first, block.bottom)
        return (Run(block, *span) for span in new)


class _Rows:
    """A set of rows, kept as the first and last of each span."""

    def __init__(self) -> None:
        self.spans: list[tuple[int, int]] = []

    def add(self, top: int, bottom: int) -> list[tuple[int, int]]:
        """Add some rows, and return the spans of those that are new."""
        start = bisect_left(self.spans, top - 1, key=lambda span: span[1])
        stop = bisect_right(self.spans, bottom + 1, key=lambda span: span[0])
        touched = self.spans[start:stop]
        new = gaps_in(top, bottom, touched)
        if touched:
            top, bottom = min(top, touched[0][0]), max(bottom, touched[-1][1])
        self.spans[start:stop] = [(top, bottom)]
        return new


def gaps_in(top: int, bottom: int, spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the spans of the rows from `top` to `bottom` that are outside some sorted spans."""
    gaps = []
    for first, last in spans:
        gaps.append((top, min(first - 1, bottom)))
        top = max(top, last + 1)
    return [(first, last) for first, last in (*gaps, (top, bottom)) if first <= last]
