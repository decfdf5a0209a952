"""Works out the rectangles to draw round changed words, and round pixels that differ."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import ceil
from typing import Any

import numpy

from functions.documents.pages.pairs import WHOLE_PAGE, Box
from functions.documents.pages.words import Word

_WIDEST_SPACE = 0.03
_SPILL = 3  # The pixels by which a letter's ink may lie outside its box.
_TILE = 16
_MOST_AREAS = 40


def boxes_of(words: Iterable[Word]) -> list[Box]:
    """Return a box for each run of these words that stand side by side."""
    boxes: list[Box] = []
    for box in (each.box for each in words):
        if boxes and _are_side_by_side(boxes[-1], box):
            box = Box.around(boxes.pop(), box)
        boxes.append(box)
    return boxes


def are_level(one: Box, other: Box) -> bool:
    """Return whether two boxes are on one line."""
    return one.top < (other.top + other.bottom) / 2 < one.bottom


def _are_side_by_side(one: Box, other: Box) -> bool:
    return (
        are_level(one, other)
        and max(other.left - one.right, one.left - other.right) < _WIDEST_SPACE
    )


class PixelDifference:
    """The pixels in which two drawn pages differ."""

    def __init__(self, old: Any, new: Any) -> None:
        self._differs = (old != new).any(axis=2) if old.shape == new.shape else None

    def __bool__(self) -> bool:
        return self._differs is None or bool(self._differs.any())

    def areas(self, explained: Iterable[Box]) -> list[Box]:
        """Return a box round each cluster of them that lies outside the explained boxes."""
        if self._differs is None:
            return [WHOLE_PAGE]
        differs = self._differs.copy()
        height, width = differs.shape
        for box in explained:
            differs[_span(box.top, box.bottom, height), _span(box.left, box.right, width)] = False
        rows, columns = numpy.nonzero(differs)
        tiles = numpy.zeros((height // _TILE + 1, width // _TILE + 1), bool)
        tiles[rows // _TILE, columns // _TILE] = True
        areas = [_bounds(differs, each) for each in _clusters(tiles)]
        return areas if len(areas) <= _MOST_AREAS else [Box.around(*areas)]


def _span(start: float, end: float, pixels: int) -> slice:
    return slice(max(int(start * pixels) - _SPILL, 0), max(ceil(end * pixels) + _SPILL, 0))


def _clusters(tiles: Any) -> Iterator[list[tuple[int, int]]]:
    """Yield the rows and columns of each group of marked tiles that touch."""
    left = {(row, column) for row, column in numpy.argwhere(tiles).tolist()}
    while left:
        cluster = [left.pop()]
        for row, column in cluster:
            near = left.intersection(
                product(range(row - 1, row + 2), range(column - 1, column + 2))
            )
            left -= near
            cluster += near
        yield cluster


def _bounds(differs: Any, tiles: list[tuple[int, int]]) -> Box:
    """Return the box round the pixels that differ within some tiles."""
    (top, left), (bottom, right) = numpy.min(tiles, 0) * _TILE, (numpy.max(tiles, 0) + 1) * _TILE
    rows, columns = numpy.nonzero(differs[top:bottom, left:right])
    height, width = differs.shape
    xs, ys = (left + columns) / width, (top + rows) / height
    return Box(*map(float, (xs.min(), ys.min(), xs.max() + 1 / width, ys.max() + 1 / height)))
