"""A paragraph's content as characters with formats, which no longer depends on its runs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from functions.documents.compare.alignment import align
from functions.documents.compare.nodes import Node

LINE_BREAK = "\v"
"""Stands for a break element. No XML text can hold it."""

_TOKEN = re.compile(r"[\u3040-\u9fff]|\w+|\S")


class Span(NamedTuple):
    """Characters that have one format."""

    start: int
    end: int
    format: Node | None


@dataclass
class Marker:
    """Something at or around characters, such as a picture, a link, a bookmark or a field."""

    node: Node
    start: int
    end: int
    format: Node | None = None
    later_formats: list[Node | None] = field(default_factory=list)
    """The other formats of the runs that continue it, such as those with a field's code."""
    is_in_text: bool = False
    """Whether the paragraph's text shows it too, as it does a symbol."""
    is_implied: bool = False
    """Whether it goes without saying in what comes or goes whole, like a footnote's number."""
    is_tracked: bool = False


@dataclass
class Content:
    text: str = ""
    """Every character, including those that a tracked change deletes."""
    spans: list[Span] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)

    def add_text(self, text: str, format: Node | None) -> None:
        if text:
            self.spans.append(Span(len(self.text), len(self.text) + len(text), format))
            self.text += text

    def add_marker(self, node: Node, format: Node | None = None) -> Marker:
        """Add a marker at the current position. To have it cover text, set its end later."""
        self.markers.append(Marker(node, len(self.text), len(self.text), format))
        return self.markers[-1]

    def text_in(self, span: Span | Marker) -> str:
        return self.text[span.start : span.end]

    def remarks(self) -> list[str]:
        """Return a phrase for each thing that is in neither the text as read nor the markers."""
        return []

    def spans_in(self, start: int, end: int) -> Iterator[Span]:
        """Yield the spans between two positions, cut to fit."""
        first = bisect_right(self.spans, start, key=lambda span: span.end)
        for index in range(first, len(self.spans)):
            span = self.spans[index]
            if span.start >= end or start >= end:
                return
            yield Span(max(span.start, start), min(span.end, end), span.format)


class Stretch(NamedTuple):
    """Characters that are in both versions of a text."""

    old_start: int
    new_start: int
    length: int


class _Token(NamedTuple):
    start: int
    text: str


def common_stretches(old: str, new: str) -> list[Stretch]:
    """Return the stretches of whole words that two texts share, in order.

    Spaces are shared only between shared words, since any space is like any other.
    """
    if old == new:
        return [Stretch(0, 0, len(old))]
    tokens = [[_Token(x.start(), x[0]) for x in _TOKEN.finditer(text)] for text in (old, new)]
    aligned = align(
        tokens[0],
        tokens[1],
        keys=[lambda token: token.text],
        similarity=lambda one, other: float(one.text == other.text),
        can_move=lambda token: False,
    )
    stretches: list[Stretch] = []
    for had, has, _ in aligned:
        if had and has:
            stretch = Stretch(had.start, has.start, len(has.text))
            if stretches and (joined := _joined(stretches[-1], stretch, old, new)):
                stretches[-1] = joined
            else:
                stretches.append(stretch)
    return stretches


def _joined(first: Stretch, second: Stretch, old: str, new: str) -> Stretch | None:
    """Return two stretches as one, if both texts have the same between them."""
    between = old[first.old_start + first.length : second.old_start]
    if between != new[first.new_start + first.length : second.new_start]:
        return None
    return first._replace(length=first.length + len(between) + second.length)
