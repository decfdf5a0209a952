"""Finds the rows whose bytes differ between two versions of a sheet, without parsing any.

An edit to one cell may clear a result in every row below it. Such rows are set apart by a few
passes over all their bytes at once.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import compress, cycle, filterfalse
from operator import ne
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.workbook.areas import column_number
from functions.documents.workbook.grid import Grid

# The groups with no name are the cell as it is without its result.
_CELL_WITH_A_RESULT = re.compile(
    rb'(<c r="(?P<column>[A-W]?[A-Z]{1,2}+)(?P<row>[0-9]{1,7}+)"(?: s="[0-9]++")?+)'
    rb'(?P<type> t="(?:n|str|b|e)")?+(><f(?: [^<>]*?)?(?:/>|>[^<]*+</f>))'
    rb"<v>(?P<value>[^<]++)</v>(?=</c>)"
)
_BETWEEN_ROWS = b"\0"  # XML cannot hold it.
_QUICK_TO_PARSE = 500


class RewrittenRows(NamedTuple):
    """The rows that differ between two versions of a sheet."""

    changed: frozenset[int]
    """Those that were added or removed, or that must be parsed to tell how they differ."""
    cleared: list[tuple[int, int]]
    """The row and column of each result that the others lost. Nothing else differs in them."""


def rewritten_rows(new_package: Package, old: Grid, new: Grid) -> RewrittenRows:
    """Return how a sheet's rows differ. The new version's package remembers the answer."""
    return new_package.view(_remembering)(old, new)


def _remembering(_: Package) -> Callable[[Grid, Grid], RewrittenRows]:
    return cache(_rewritten_rows)


def _rewritten_rows(old: Grid, new: Grid) -> RewrittenRows:
    had, has = old.rows, new.rows
    differing = list(compress(has, map(ne, map(had.get, has), has.values())))
    rewritten = list(filter(had.__contains__, differing))
    cleared = _cleared_results(had, has, rewritten) if len(rewritten) > _QUICK_TO_PARSE else []
    changed = frozenset(differing).difference([row for row, _ in cleared])
    return RewrittenRows(changed | (had.keys() - has.keys()), cleared)


def _cleared_results(
    old: dict[int, bytes], new: dict[int, bytes], numbers: list[int]
) -> list[tuple[int, int]]:
    """Return the places of the results that some rows lost, if that is all that they differ in."""
    before = _Stripped([old[each] for each in numbers])
    if not any(before.results()):
        return []
    after = _Stripped([new[each] for each in numbers])
    if not len(before.rows) == len(after.rows) == len(numbers):
        return []  # A row is malformed, and parsing it will say so.
    kept = set(after.results())
    changed = set(compress(numbers, map(ne, before.rows, after.rows)))
    if kept:
        changed.update(row for row, *_ in kept.difference(before.results()))
    lost = filterfalse(kept.__contains__, before.results()) if kept else before.results()
    return [(row, column) for row, column, _, _ in lost if row not in changed]


class _Stripped:
    """Some rows without their formulas' results, and those results."""

    def __init__(self, rows: list[bytes]) -> None:
        pieces = _CELL_WITH_A_RESULT.split(_BETWEEN_ROWS.join(rows))
        step, named = _CELL_WITH_A_RESULT.groups + 1, _CELL_WITH_A_RESULT.groupindex
        self._groups = {name: pieces[index::step] for name, index in named.items()}
        is_kept = [index not in named.values() for index in range(step)]
        self.rows = b"".join(compress(pieces, cycle(is_kept))).split(_BETWEEN_ROWS)

    def results(self) -> Iterator[tuple[int, int, bytes | None, bytes]]:
        """Yield each result's row, column, type and value."""
        groups = self._groups
        rows = map(int, groups["row"])
        columns = map(column_number, map(bytes.decode, groups["column"]))
        return zip(rows, columns, groups["type"], groups["value"], strict=True)
