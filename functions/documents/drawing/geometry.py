"""Lengths and rectangles, in points."""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

EMU = 1 / 12_700
"""DrawingML's unit of length."""
TWIP = 1 / 20
"""Word's unit of length."""

_MOST_SQUARES = 100
_POINTS_IN = {"pt": 1, "pc": 12, "pi": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}
_LENGTH = re.compile(rf"\s*([-+]?(?:\d{{1,18}}(?:\.\d*)?|\.\d+))({'|'.join(_POINTS_IN)})?\s*")


def points(length: str | None, unit: float, default: float = 0) -> float:
    """Return a length in points. It is a number of `unit`s, or names its own, as "2.5cm" does."""
    match = _LENGTH.fullmatch(length or "")
    if not match:
        return default
    return float(match[1]) * (_POINTS_IN[match[2]] if match[2] else unit)


class Box(NamedTuple):
    """An upright rectangle."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def share_in(self, other: "Box") -> float:
        """Return how much of this box is inside another, from 0 to 1."""
        across = _share(self.left, self.right, other.left, other.right)
        return across * _share(self.top, self.bottom, other.top, other.bottom)

    def moved(self, right: float, down: float) -> "Box":
        """Return the same box in another place."""
        return self._replace(left=self.left + right, top=self.top + down)

    def resized(self, width: float, height: float) -> "Box":
        """Return a box of another size with the same centre."""
        x, y = self.centre
        return Box(x - width / 2, y - height / 2, width, height)

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        """Return what is left of this box inside some margins."""
        width, height = self.width - left - right, self.height - top - bottom
        inner = Box(self.left + left, self.top + top, width, height)
        return inner.resized(max(width, 0), max(height, 0))

    def overlap(self, other: "Box") -> float:
        """Return how far one of two boxes has to move to clear the other, or 0 if it is clear."""
        across = min(self.right - other.left, other.right - self.left)
        return max(min(across, self.bottom - other.top, other.bottom - self.top), 0)

    def overhang(self, outer: "Box") -> tuple[float, str]:
        """Return how far this box sticks out of another at most, and at which edge."""
        return max(
            (self.bottom - outer.bottom, "bottom"),
            (self.right - outer.right, "right edge"),
            (outer.top - self.top, "top"),
            (outer.left - self.left, "left edge"),
            key=lambda each: each[0],
        )

    def squares(self) -> list["Box"]:
        """Return this box cut along its length into pieces that are about square."""
        shorter, longer = sorted((self.width, self.height))
        count = min(max(round(longer / max(shorter, 1)), 1), _MOST_SQUARES)
        step = longer / count
        if self.width > self.height:
            return [Box(self.left + n * step, self.top, step, shorter) for n in range(count)]
        return [Box(self.left, self.top + n * step, shorter, step) for n in range(count)]

    def turned(self, degrees: float, pivot: tuple[float, float]) -> "Box":
        """Return the bounds of this box once it is turned clockwise about a point."""
        if not degrees:
            return self
        sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        x, y = self.centre[0] - pivot[0], self.centre[1] - pivot[1]
        centre = Box(pivot[0] + x * cosine - y * sine, pivot[1] + x * sine + y * cosine, 0, 0)
        return centre.resized(
            abs(self.width * cosine) + abs(self.height * sine),
            abs(self.width * sine) + abs(self.height * cosine),
        )


def bounds_of(boxes: Collection[Box]) -> Box | None:
    """Return the smallest box that holds these, or None if there are none."""
    if not boxes:
        return None
    left, top = min(each.left for each in boxes), min(each.top for each in boxes)
    right, bottom = max(each.right for each in boxes), max(each.bottom for each in boxes)
    return Box(left, top, right - left, bottom - top)


def _share(start: float, end: float, low: float, high: float) -> float:
    if end <= start:
        return 1 if low <= start <= high else 0
    return max(min(end, high) - max(start, low), 0) / (end - start)
