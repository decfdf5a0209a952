"""Finds the rows whose bytes differ between two versions of a sheet, without parsing any.

An edit to one cell may change a result in every row below it. Such rows are set apart by a few
passes over all their bytes at once.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate, compress, cycle
from operator import eq, ne
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.workbook.areas import column_number
from functions.documents.workbook.grid import Grid

# The groups with no name are the cell as it is without its result.
_FORMULA_CELL = re.compile(
    rb'(<c r="(?P<column>[A-W]?[A-Z]{1,2}+)(?P<row>[0-9]{1,7}+)"(?: s="(?P<style>[0-9]{1,9}+)")?+)'
    rb'(?: t="(?P<type>n|str|b|e)")?+(><f(?: [^<>]*?)?(?:/>|>[^<]*+</f>))'
    rb"(?:<v>(?P<value>[^<]*+)</v>)?(?=</c>)"
)
_BETWEEN_ROWS = b"\0"  # XML cannot hold it.
_QUICK_TO_PARSE = 500


class RawResult(NamedTuple):
    """A formula's result as its XML spells it."""

    type: bytes | None
    value: bytes | None


class ChangedResult(NamedTuple):
    row: int
    column: int
    style: int
    old: RawResult
    new: RawResult


class RewrittenRows(NamedTuple):
    """The rows that differ between two versions of a sheet."""

    changed: frozenset[int]
    """Those that were added or removed, or have anything new, even if that is just a result."""
    results: list[ChangedResult]
    """The results that differ in rows where nothing else does. Empty if few rows differ."""


def rewritten_rows(new_package: Package, old: Grid, new: Grid) -> RewrittenRows:
    """Return how a sheet's rows differ. The new version's package remembers the answer."""
    return new_package.view(_remembering)(old, new)


def _remembering(_: Package) -> Callable[[Grid, Grid], RewrittenRows]:
    return cache(_rewritten_rows)


def _rewritten_rows(old: Grid, new: Grid) -> RewrittenRows:
    had, has = old.rows, new.rows
    differing = list(compress(has, map(ne, map(had.get, has), has.values())))
    rewritten = list(filter(had.__contains__, differing))
    results = _changed_results(had, has, rewritten) if len(rewritten) > _QUICK_TO_PARSE else []
    only_cleared = {x.row for x in results} - {x.row for x in results if x.new.value is not None}
    changed = frozenset(differing).difference(only_cleared)
    return RewrittenRows(changed | (had.keys() - has.keys()), results)


def _changed_results(
    old: dict[int, bytes], new: dict[int, bytes], numbers: list[int]
) -> list[ChangedResult]:
    """Return the results that differ in those of some rows that differ in nothing else."""
    before = _Stripped([old[each] for each in numbers])
    if not before.results:
        return []
    after = _Stripped([new[each] for each in numbers])
    if not len(before.rows) == len(after.rows) == len(numbers):
        return []  # A row is malformed, and parsing it will say so.
    alike = set(compress(numbers, map(eq, before.rows, after.rows)))
    # A cell that only one version spells as usual must be parsed.
    alike -= {row for row, *_ in before.results.keys() ^ after.results.keys()}
    if not (before.are_in_their_rows(numbers) and after.are_in_their_rows(numbers)):
        return []
    return [
        ChangedResult(*cell, had, has)
        for cell, had in before.results.items()
        if cell[0] in alike and had != (has := after.results[cell])
    ]


class _Stripped:
    """Some rows without their formulas' results, and those results."""

    def __init__(self, rows: list[bytes]) -> None:
        pieces = _FORMULA_CELL.split(_BETWEEN_ROWS.join(rows))
        step, named = _FORMULA_CELL.groups + 1, _FORMULA_CELL.groupindex
        groups = {name: pieces[index::step] for name, index in named.items()}
        is_kept = [index not in named.values() for index in range(step)]
        self.rows = b"".join(compress(pieces, cycle(is_kept))).split(_BETWEEN_ROWS)
        self._between_cells = pieces[:-1:step]
        self._row_numbers = list(map(int, groups["row"]))
        columns = map(column_number, map(bytes.decode, groups["column"]))
        styles = [int(each or 0) for each in groups["style"]]
        cells = zip(self._row_numbers, columns, styles, strict=True)
        self.results = dict(
            zip(cells, map(RawResult, groups["type"], groups["value"]), strict=True)
        )
        """By row, column and style."""

    def are_in_their_rows(self, numbers: list[int]) -> bool:
        """Return whether each cell is there once, and in the row that its name gives."""
        indexes = accumulate(each.count(_BETWEEN_ROWS) for each in self._between_cells)
        actual = [numbers[index] for index in indexes]
        return len(self.results) == len(actual) and actual == self._row_numbers
