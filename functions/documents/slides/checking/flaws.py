"""Finds what is wrong with the layout of one slide."""

import re
from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

from functions.documents.slides.checking.footprints import (
    TOLERANCE,
    Footprint,
    footprint_of,
    has_visible_edges,
)
from functions.documents.slides.checking.overlaps import Overlap, Overlaps
from functions.documents.slides.reading.reader import LEAST_ON_SLIDE, MOST_OF_TEXT
from functions.documents.slides.reading.scene import Scene, is_empty_placeholder
from functions.documents.slides.reading.shapes import Shape, master_type
from functions.documents.slides.reading.wrapping import AT_ITS_WIDEST

_MOST_BLEED_OF_CONTENT, _MOST_BLEED_OF_DECORATION = 0.1, 1 / 3
"""What share of a picture or a box with text, and of any other shape, may be off the slide."""
_PLAIN_WORD = re.compile(r"[^/\\@]{2,45}")
"""A web address or a path is expected to break anywhere."""


class Flaw(NamedTuple):
    """One thing that is wrong with a shape."""

    kind: Literal["empty", "misplaced", "overflow", "split word", "off the slide", "overlap"]
    shapes: Hashable
    """Which shape it is about, or which two, in any version of the slide."""
    points: float
    words: str
    """What is wrong, without a subject, such as "runs 9 pt past the top of its box"."""
    is_in_diff: bool = False
    """Whether it conceals the shape, of which the diff warns."""
    other: Footprint | None = None
    is_certain: bool = True
    """Whether it is there even if a missing font is narrower than was estimated."""

    @property
    def key(self) -> Hashable:
        return self.kind, self.shapes


class SlideFlaws:
    """The flaws of one slide. What its layout and master draw counts only as being in the way."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        shown = (each for each in scene.drawn if each.box and not each.is_hidden)
        footprints = [footprint_of(scene, each) for each in shown]
        self.own_footprints = [each for each in footprints if scene.owns(each.shape)]
        self._overlaps = Overlaps(scene, footprints)

    def by_shape(self) -> Iterator[tuple[Footprint, list[Flaw]]]:
        """Yield each shape that has flaws. An overlap is given to one of its two shapes."""
        for footprint in self.own_footprints:
            flaws = [
                each
                for each in self.of(footprint)
                if not each.other or self._overlaps.is_to_blame(footprint, each.other)
            ]
            if flaws := flaws or self._possible(footprint):
                yield footprint, flaws

    def sizes(self) -> dict[Hashable, float]:
        """Return how many points each flaw measures at most, by its key and its certainty."""
        flaws = [x for each in self.own_footprints for x in (*self.of(each), *self._possible(each))]
        return {(x.key, x.is_certain): x.points for x in sorted(flaws, key=lambda x: x.points)}

    def of(self, footprint: Footprint) -> Iterator[Flaw]:
        """Yield the flaws that a shape has with this footprint."""
        shape, id = footprint.shape, footprint.shape.attribute("id")
        if is_empty_placeholder(shape):
            if _needs_content(shape):
                yield Flaw("empty", id, 0, "is empty")
            return
        if misplaced := self._misplacement(footprint):
            yield misplaced
            return
        points, edge = footprint.overflow
        if points:
            yield Flaw("overflow", id, points, f"runs {points:,.0f} pt past the {edge} of its box")
        if _PLAIN_WORD.fullmatch(word := footprint.split_word):
            words = f"breaks {word!r} in the middle, as no line is wide enough for it"
            yield Flaw("split word", id, 0, words)
        if bounds := footprint.content_bounds:
            points, edge = bounds.overhang(self.scene.bounds)
            if points > TOLERANCE and not self.scene.has_motion_path(shape):
                words = f"runs {points:,.0f} pt past the {edge} of the slide"
                yield Flaw("off the slide", id, points, words)
            yield from (self._flaw_for(footprint, each) for each in self._overlaps.of(footprint))

    def _possible(self, footprint: Footprint) -> list[Flaw]:
        """Return how a shape's text runs over if its missing fonts are as wide as they may be."""
        if not footprint.missing_fonts:
            return []
        flaws = self.of(footprint_of(self.scene, footprint.shape, AT_ITS_WIDEST))
        running_over = (each for each in flaws if each.kind in ("overflow", "off the slide"))
        return [each._replace(is_certain=False) for each in running_over]

    def _misplacement(self, footprint: Footprint) -> Flaw | None:
        """Return the flaw of a shape that is off the slide, whatever its text does."""
        shape, slide = footprint.shape, self.scene.bounds
        points, edge = footprint.frame.overhang(slide)
        if points <= TOLERANCE or self.scene.has_motion_path(shape):
            return None
        content = footprint.content_bounds or footprint.frame
        is_all_off = max(x.share_in(slide) for x in (content, footprint.frame)) < LEAST_ON_SLIDE
        is_content = bool(footprint.content) or shape.kind in ("pic", "graphicFrame")
        if not (is_all_off and is_content) and not self._is_cut_off(footprint):
            return None
        words = f"reaches {points:,.0f} pt past the {edge} of the slide"
        return Flaw("misplaced", shape.attribute("id"), points, words, is_all_off and is_content)

    def _is_cut_off(self, footprint: Footprint) -> bool:
        """Return whether more of a shape is off the slide than a design would put there."""
        shape, slide = footprint.shape, self.scene.bounds
        if footprint.table or slide.share_in(footprint.frame) >= 1 - LEAST_ON_SLIDE:
            return False
        if shape.kind == "graphicFrame":
            return True
        if shape.kind == "sp" and not has_visible_edges(self.scene, shape):
            return False
        share_off = 1 - footprint.frame.share_in(slide)
        if footprint.lines or shape.kind == "pic":
            return share_off > _MOST_BLEED_OF_CONTENT
        return not shape.group and share_off > _MOST_BLEED_OF_DECORATION

    def _flaw_for(self, footprint: Footprint, overlap: Overlap) -> Flaw:
        shape, (other, points, edge) = footprint.shape, overlap
        name = f"the {other.shape.noun} {other.shape.name!r}"
        if not self.scene.owns(other.shape):
            name += " of the layout"
        words = f"overlaps {name} by {points:,.0f} pt"
        if edge:
            words = f"runs {points:,.0f} pt past the {edge} of {name}, which it is on"
        shapes = frozenset((self.scene.owns(x), x.attribute("id")) for x in (shape, other.shape))
        area = footprint.content_bounds or footprint.frame
        is_covered = not footprint.table and self.scene.cover_of(shape, area, MOST_OF_TEXT)
        return Flaw("overlap", shapes, points, words, bool(is_covered), other)


def _needs_content(placeholder: Shape) -> bool:
    """Return whether a placeholder with no text is unfinished, as a footer or a picture is not."""
    has_picture = placeholder.element.find("{*}spPr/{*}blipFill") is not None
    return master_type(placeholder.element) in ("title", "body") and not has_picture
