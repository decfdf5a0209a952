"""Merges the ends of a range that both sides moved, as when each added rows to a list."""

from collections import defaultdict
from collections.abc import Iterable

from functions.documents.workbook.areas import Area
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


class AddedCells:
    """The rows and columns that the two sides inserted or appended, at their merged places."""

    def __init__(self) -> None:
        self._areas: dict[str, list[Area]] = defaultdict(list)

    def add(self, sheet: str, areas: Iterable[Area]) -> None:
        self._areas[sheet.casefold()] += areas

    def merged_formula(self, base: str, source: str, target: str, sheet: str | None) -> str | None:
        """Return a formula that both sides changed, if one of them only took in added cells.

        Return None if they changed it in ways that cannot both be kept.
        """
        had, own, other = map(references_in, (base, source, target))
        if not len(had) == len(own) == len(other):
            return None
        merged = [self._merged(*each, sheet) for each in zip(had, own, other, strict=True)]
        shapes = [rewrite_references(each, lambda _: None) for each in (base, source, target)]
        if None in merged or shapes[0] not in shapes[1:]:
            return None
        only_grew = (
            shape == shapes[0]
            and all(self._has_grown(*x, sheet) for x in zip(had, has, strict=True))
            for shape, has in zip(shapes[1:], (own, other), strict=True)
        )
        pending, model = iter(merged), source if shapes[0] == shapes[2] else target
        return rewrite_references(model, lambda _: next(pending)) if any(only_grew) else None

    def _merged(
        self, base: Reference, source: Reference, target: Reference, sheet: str | None
    ) -> Reference | None:
        if source in (base, target) or target == base:
            return source if target == base else target
        if not all(self._has_grown(base, each, sheet) for each in (source, target)):
            is_alike = all(base.with_area(each.area) == each for each in (source, target))
            if not (is_alike and source.area.covers(base.area) and target.area.covers(base.area)):
                return None
        area = merged_area(base.area, source.area, target.area)
        return area and target.with_area(area)

    def _has_grown(self, old: Reference, new: Reference, sheet: str | None) -> bool:
        """Return whether a reference is as it was, or has only been stretched to added cells."""
        if old == new:
            return True
        added = self._areas.get((sheet_of(old, sheet) or "").casefold(), [])
        gains = any(x.within(new.area) != x.within(old.area) for x in added)
        return gains and old.scope == new.scope and new.area.covers(old.area)
