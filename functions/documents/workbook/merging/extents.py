"""Merges the ends of a range that both sides moved, as when each added rows to a list."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from functions.documents.workbook.aligning.following import respelled
from functions.documents.workbook.areas import Area, bounds_of
from functions.documents.workbook.formulas.references import (
    Reference,
    references_in,
    rewrite_references,
    sheet_of,
)

_OUTWARDS = (-1, -1, 1, 1)
"""The direction in which each edge of an `Area` moves when it grows."""


def merged_area(base: Area, source: Area, target: Area) -> Area | None:
    """Return a range with the edges that either side moved, or None if the two disagree.

    Where both took in more cells at one edge, it has all of those.
    """
    edges = []
    for outwards, old, own, other in zip(_OUTWARDS, base, source, target, strict=True):
        moves = {own - old, other - old} - {0}
        if len(moves) > 1 and any(each * outwards < 0 for each in moves):
            return None
        edges.append(old + max(moves, key=abs, default=0))
    area = Area(*edges)
    return area if area.size else None


class _Growth(NamedTuple):
    old: Reference
    new: Reference


class AddedCells:
    """The rows and columns that the two sides inserted or appended, at their merged places."""

    def __init__(self) -> None:
        self._areas: dict[str, list[Area]] = defaultdict(list)

    def add(self, sheet: str, areas: Iterable[Area]) -> None:
        self._areas[sheet.casefold()] += areas

    def merged_formula(self, base: str, source: str, target: str, sheet: str | None) -> str | None:
        """Return a formula that both sides changed, if one only stretched it over added cells.

        Return None if they changed it in ways that cannot both be kept.
        """
        for grown, other in ((source, target), (target, source)):
            if growths := self._growths(base, grown, sheet):
                return rewrite_references(other, partial(self._stretched, growths, sheet))
        return None

    def _growths(self, old: str, new: str, sheet: str | None) -> list[_Growth]:
        """Return the ranges of a formula that took in added cells, if nothing else changed."""
        if _shape(old) != _shape(new):
            return []
        pairs = zip(references_in(old), references_in(new), strict=False)
        growths = [_Growth(had, has) for had, has in pairs if had != has]
        return growths if all(self._has_grown(*each, sheet) for each in growths) else []

    def _has_grown(self, old: Reference, new: Reference, sheet: str | None) -> bool:
        added = self._areas.get((sheet_of(old, sheet) or "").casefold(), [])
        gains = any(each.within(new.area) != each.within(old.area) for each in added)
        return gains and old.scope == new.scope and new.area.covers(old.area)

    def _stretched(
        self, growths: list[_Growth], sheet: str | None, reference: Reference
    ) -> Reference:
        """Return a range grown as those over the same rows or columns did, to stay their size."""
        area = reference.area
        for old, new in growths:
            if sheet_of(old, sheet) != sheet_of(reference, sheet):
                continue
            is_grown_too = self._has_grown(old, reference, sheet)
            if is_grown_too or reference.area.rows == old.area.rows:
                area = bounds_of([area, area._replace(top=new.area.top, bottom=new.area.bottom)])
            if is_grown_too or reference.area.columns == old.area.columns:
                area = bounds_of([area, area._replace(left=new.area.left, right=new.area.right)])
        return reference.with_area(area) if reference.last else reference


def _shape(formula: str) -> str:
    return rewrite_references(respelled(formula), lambda _: None)
