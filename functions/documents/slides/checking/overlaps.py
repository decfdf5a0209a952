"""Tells text and tables that run into other content from those that were put on top of it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from functions.documents.drawing.fills import NO_PAINT
from functions.documents.drawing.geometry import Box, bounds_of
from functions.documents.slides.checking.footprints import TOLERANCE, Footprint
from functions.documents.slides.reading.outlines import filled_area
from functions.documents.slides.reading.scene import Scene

_LARGEST_GRID = 24
_MOST_NEIGHBOURS = 200
"""How many of the shapes around a text are looked at. A map may have thousands."""
_MOST_OVERLAPS = 8
_LARGEST_LOGO = 0.1
"""As a share of the slide."""
_MOSTLY = 0.8


class Overlap(NamedTuple):
    """Where a shape's text, or a table, meets something else."""

    other: Footprint
    points: float
    edge: str = ""
    """The edge that it runs past, if the other is the card that it is on."""


class Overlaps:
    """Finds what the content of a shape overlaps on one slide."""

    def __init__(self, scene: Scene, footprints: Sequence[Footprint]) -> None:
        """`footprints` are those of all that is drawn, from back to front."""
        self._scene = scene
        self._footprints = footprints
        self._depths = {each.shape: depth for depth, each in enumerate(footprints)}
        self._found: dict[Footprint, list[Overlap]] = {}
        self._grid_size = min(math.isqrt(len(footprints)) or 1, _LARGEST_GRID)
        self._grid: dict[tuple[int, int], list[int]] = defaultdict(list)
        for depth, each in enumerate(footprints):
            if not scene.is_animated(each.shape):
                for square in {*self._squares(each.box), *self._squares(each.content_bounds)}:
                    self._grid[square].append(depth)

    def of(self, one: Footprint) -> list[Overlap]:
        """Return the overlaps of a shape's content. An animated shape has none."""
        if one not in self._found:
            self._found[one] = list(islice(self._search(one), _MOST_OVERLAPS))
        return self._found[one]

    def is_to_blame(self, one: Footprint, other: Footprint) -> bool:
        """Return whether an overlap is one shape's to mend, and not that of the other's text."""
        is_mutual = any(each.other.shape is one.shape for each in self.of(other))
        if not is_mutual or not self._scene.owns(other.shape):
            return True

        def blame(footprint: Footprint) -> tuple[bool, float, int]:
            # Text mostly grows downwards, so the upper one has run into the lower.
            has_grown = not _is_within(footprint.content_bounds, footprint.frame)
            return has_grown, -footprint.frame.top, self._depths[footprint.shape]

        return blame(one) > blame(other)

    def _search(self, one: Footprint) -> Iterator[Overlap]:
        if not one.content or self._scene.is_animated(one.shape):
            return
        content = self._on_slide(one.content)
        for other in self._neighbours(one):
            if not self._is_in_front(other, one) and self._scene.is_opaque(one.shape):
                return
            overlap = self._with_content(one, content, other)
            if overlap is None and not other.table:
                overlap = self._with_object(one, content, other)
            if overlap:
                yield overlap
            if not self._is_in_front(other, one) and self._scene.is_opaque(other.shape):
                card = filled_area(other.shape)
                content = [each for each in content if not _is_within(each, card)]

    def _with_content(self, one: Footprint, content: list[Box], other: Footprint) -> Overlap | None:
        """Return the overlap with another shape's text, or with a table."""
        bounds = other.content_bounds
        if bounds is None or not _touching(content, bounds):
            return None
        theirs = self._on_slide(other.content)
        back, front = (one, other) if self._is_in_front(other, one) else (other, one)
        if back.table and not front.table and _is_within(front.content_bounds, back.frame):
            # A note may have been put in an empty part of a table.
            content, theirs = self._on_slide(one.lines), self._on_slide(other.lines)
        points = _depth(content, theirs)
        return Overlap(other, points) if points else None

    def _with_object(self, one: Footprint, content: list[Box], other: Footprint) -> Overlap | None:
        """Return the overlap with a picture, a chart or a filled shape."""
        if not _touching(content, other.box):
            return None
        area = other.frame if other.shape.kind == "graphicFrame" else filled_area(other.shape)
        points = _depth(content, [area]) if area.width and area.height else 0
        if not points or self._scene.paint_of(other.shape) == NO_PAINT:
            return None
        is_decoration = self._is_decoration(other)
        if self._is_in_front(other, one):
            is_in_a_cell = one.table and _is_within(other.box, one.frame)
            is_see_through = is_decoration and not self._scene.is_opaque(other.shape)
            return None if is_in_a_cell or is_see_through else Overlap(other, points)
        bounds = bounds_of(content)
        if bounds is None or _is_within(bounds, other.box):
            return None
        if one.frame.share_in(other.box) >= _MOSTLY:
            return Overlap(other, *bounds.overhang(other.box))
        is_put_across_it = is_decoration and one.frame.overlap(area) > TOLERANCE
        return None if is_put_across_it else Overlap(other, points)

    def _is_decoration(self, other: Footprint) -> bool:
        """Return whether a shape is of a kind that text is put across, such as a band."""
        if other.shape.kind != "pic":
            return other.shape.kind == "sp"
        is_photo = self._scene.owns(other.shape) and self._scene.is_opaque(other.shape)
        return not is_photo and self._scene.bounds.share_in(other.box) > _LARGEST_LOGO

    def _is_in_front(self, one: Footprint, other: Footprint) -> bool:
        return self._depths[one.shape] > self._depths[other.shape]

    def _neighbours(self, one: Footprint) -> list[Footprint]:
        """Return the shapes that may touch a shape's content, from front to back."""
        own = self._depths[one.shape]
        near = {x for square in self._squares(one.content_bounds) for x in self._grid[square]}
        nearest = sorted(near - {own}, key=lambda depth: abs(depth - own))[:_MOST_NEIGHBOURS]
        return [self._footprints[depth] for depth in sorted(nearest, reverse=True)]

    def _squares(self, box: Box | None) -> Iterator[tuple[int, int]]:
        """Yield the squares that a box touches, of a grid that is laid over the slide."""
        slide = self._scene.bounds
        if box and box.overlap(slide):
            columns = self._steps(box.left, box.right, slide.width)
            yield from product(columns, self._steps(box.top, box.bottom, slide.height))

    def _steps(self, start: float, end: float, length: float) -> range:
        step = max(length, 1) / self._grid_size
        return range(max(int(start / step), 0), min(int(end / step) + 1, self._grid_size))

    def _on_slide(self, boxes: Sequence[Box]) -> list[Box]:
        return [each for each in boxes if each.overlap(self._scene.bounds)]


def _is_within(inner: Box | None, outer: Box) -> bool:
    return inner is None or inner.overhang(outer)[0] <= TOLERANCE


def _depth(these: Sequence[Box], those: Sequence[Box]) -> float:
    """Return how far some boxes reach into others, or 0 if they barely touch."""
    these, those = _touching(these, bounds_of(those)), _touching(those, bounds_of(these))
    mine = bounds_of([each for each in these if _touching(those, each)])
    theirs = bounds_of(_touching(those, mine))
    return mine.overlap(theirs) if mine and theirs else 0


def _touching(boxes: Sequence[Box], other: Box | None) -> list[Box]:
    return [each for each in boxes if other and each.overlap(other) > TOLERANCE]
