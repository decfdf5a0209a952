"""Combines what two sides did to a sheet's rows, or to its columns. A line is either of those."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from functions.documents.workbook.areas import runs_in
from functions.documents.workbook.axes import Axis
from functions.documents.workbook.merging.versions import Trio


class Uncertain(Exception):
    """The lines that two sides moved have no certain order."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line, self.reason = line, reason


CountShared = Callable[[int, range, range], int]
"""Given a line of the base, and the lines that the source and the target each inserted before it,
returns how many of the first ones are the same on both sides. It may raise `Uncertain`."""


def combine_axes(source: Axis, target: Axis, count_shared: CountShared) -> Trio[list[Axis]]:
    """Return the moves, in order, that take each version's lines to their places in the merge."""
    if source.reordered and target.reordered:
        return _combine_sorts(source, target)
    if source.reordered:
        sort, shift = _sort_and_shift(source, target)
        return Trio([target, sort], [shift], [sort])
    if target.reordered:
        sort, shift = _sort_and_shift(target, source)
        return Trio([source, sort], [sort], [shift])
    runs = list(_runs(source, target, count_shared))
    return Trio(*([_axis_of(runs, version)] for version in range(3)))


def insertions(axis: Axis) -> dict[int, range]:
    """Return each block of new lines, by the old number of the line that follows it."""
    following = ((axis.inverse.around(block.start)[-1], block) for block in axis.inserted)
    return {axis.inverse.new_number(number) or 0: block for number, block in following}


class _Run(NamedTuple):
    """Consecutive lines that the same versions have."""

    length: int
    is_in: Trio[bool]

    @property
    def is_kept(self) -> bool:
        return not self.is_in.base or (self.is_in.source and self.is_in.target)


def _runs(source: Axis, target: Axis, count_shared: CountShared) -> Iterator[_Run]:
    """Yield every line that any version has, in the merged order, up to the last that moved."""
    by_source, by_target = insertions(source), insertions(target)
    ends = (end for x in (*source.deleted, *target.deleted) for end in (x.start, x.stop))
    edges = sorted({1, *by_source, *by_target, *ends})
    for start, stop in pairwise([*edges, edges[-1]]):
        own, other = by_source.get(start, range(0)), by_target.get(start, range(0))
        if (own and _is_inside_deletion(target, start)) or (
            other and _is_inside_deletion(source, start)
        ):
            raise Uncertain(start, "one inserted here, and the other deleted what lies round it")
        shared = count_shared(start, own, other) if own and other else 0
        yield _Run(shared, Trio(False, True, True))
        yield _Run(len(other) - shared, Trio(False, False, True))
        yield _Run(len(own) - shared, Trio(False, True, False))
        in_source, in_target = (each.new_number(start) is not None for each in (source, target))
        yield _Run(stop - start, Trio(True, in_source, in_target))


def _is_inside_deletion(axis: Axis, line: int) -> bool:
    return line > 1 and axis.new_span(line - 1, line) is None


def _axis_of(runs: list[_Run], version: int) -> Axis:
    """Return what one version must delete and insert, to have just the lines that are kept."""
    deleted: list[range] = []
    inserted: list[range] = []
    old = new = 1
    for run in runs:
        if run.is_in[version] and not run.is_kept:
            _extend(deleted, range(old, old + run.length))
        elif run.is_kept and not run.is_in[version]:
            _extend(inserted, range(new, new + run.length))
        old += run.length if run.is_in[version] else 0
        new += run.length if run.is_kept else 0
    return Axis(deleted, inserted)


def _extend(blocks: list[range], block: range) -> None:
    if block and blocks and blocks[-1].stop == block.start:
        blocks[-1] = range(blocks[-1].start, block.stop)
    elif block:
        blocks.append(block)


def _combine_sorts(source: Axis, target: Axis) -> Trio[list[Axis]]:
    if source == target:
        return Trio([source], [], [])
    first = max(min(source.reordered), min(target.reordered))
    if first <= min(max(source.reordered), max(target.reordered)):
        raise Uncertain(first, "both put these in another order")
    return Trio([source, target], [target], [source])


def _sort_and_shift(sort: Axis, shift: Axis) -> tuple[Axis, Axis]:
    """Return a sort as it is once a shift has been made, and the shift once the sort has."""
    first, last = min(sort.reordered), max(sort.reordered)
    for line in insertions(shift):
        if first < line <= last:
            raise Uncertain(line, "one inserted here, and the other changed the order round it")
    deleted = sorted(sort.reordered.get(n, n) for block in shift.deleted for n in block)
    later = Axis(list(runs_in(deleted)), shift.inserted)
    moves = {
        shift.new_number(n): later.new_number(sort.reordered.get(n, n))
        for n in range(first, last + 1)
    }
    return Axis(reordered={a: b for a, b in moves.items() if a and b and a != b}), later
