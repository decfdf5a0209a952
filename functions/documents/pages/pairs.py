"""The results of pairing the pages of two files."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MOST_PAGES = 200

Verdict = Literal["changed", "new", "removed", "hidden", "reflowed", "renumbered", "same"]
"""How two pages differ.

They are "reflowed" if their words and pictures have only been pushed along by an earlier change,
and "renumbered" if only their printed numbers differ. They are the "same" only if every pixel is.
A slide that is "hidden" in both versions is not drawn, so nothing is known of its look.
"""


class Box(NamedTuple):
    """A rectangle on a page. Its edges are shares of the page's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, *boxes: "Box") -> "Box":
        """Return the smallest box that holds all of these."""
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))


WHOLE_PAGE = Box(0, 0, 1, 1)


class Mark(NamedTuple):
    """Something to outline: changed "words", an "area" that looks different, or a "gap".

    A gap is the place of words that only the other version has.
    """

    kind: Literal["words", "area", "gap"]
    box: Box


@dataclass(frozen=True)
class PairedPage:
    """A page or a slide of one version."""

    number: int
    """The number by which a reader knows it. Hidden slides count."""
    position: int | None
    """Its number among the pages that are drawn, or None for a hidden slide."""
    size: tuple[int, int] = (0, 0)
    """The width and height of its picture, in pixels."""
    marks: list[Mark] = field(default_factory=list)


@dataclass(frozen=True)
class PagePair:
    """A page and its counterpart. Where text has flowed on, a page may be in several pairs."""

    verdict: Verdict
    before: PairedPage | None
    after: PairedPage | None
    is_moved: bool = False
    """Whether it changed places with other pages."""

    @property
    def stands_out(self) -> bool:
        """Whether a reviewer should look at it."""
        return self.is_moved or self.verdict in ("changed", "new", "removed")


@dataclass(frozen=True)
class PagePairs:
    """All the pages of two versions, in the new order."""

    noun: Literal["page", "slide"]
    counts: tuple[int, int]
    """How many pages or slides each version has."""
    pairs: list[PagePair]
