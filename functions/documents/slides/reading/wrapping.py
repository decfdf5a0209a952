"""Breaks a paragraph into lines, as PowerPoint does."""

import re
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from functions.documents.slides.reading.paragraph_formats import FormattedParagraph

# In Thai and in East Asian scripts, a line may end without a space.
_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_CLOSING = "\u3001\u3002\u300d\u300f\u3011\u30fc\uff01\uff09\uff0c\uff0e\uff1a\uff1b\uff1f"
_DASHES = "\u2010\u2013\u2014\u200b\u00ad-"
_WORD = re.compile(
    rf"([\n\t]|[{_UNSPACED}][{_CLOSING}]?|[^ \n\t{_UNSPACED}{_DASHES}]*[{_DASHES}]?)( *)"
)
_WIDE_GAP = 3
"""This many spaces may have been typed to leave room for something else."""


class Trial(NamedTuple):
    """How to set text: as it is, or altered to learn what would fit."""

    lean: int = -1
    """With -1, widths that are in doubt are taken at their least, and with 1 at their most."""
    scale: float = 1
    """What the sizes of the fonts are multiplied by."""
    share: float = 1
    """How much of each paragraph's text is kept."""
    kept: int | None = None
    """How many of a shape's paragraphs, or of a table's rows, are kept, if not all."""


AS_IT_IS = Trial()
AT_ITS_WIDEST = Trial(lean=1)


@dataclass
class Line:
    """A line of a paragraph."""

    size: float = 0
    """That of its largest character, in points."""
    stretches: list[tuple[float, float]] = field(default_factory=list)
    """Where its text starts and ends, from the edge of the room. A tab parts two stretches."""
    split_word: str = ""
    """The word that it ends in the middle of, as that is too long for any line."""


def lines_of(paragraph: FormattedParagraph, room: float, trial: Trial) -> list[Line]:
    """Return the lines of a paragraph in a room of this width, which may be infinite."""
    return _Wrapper(paragraph, room - paragraph.end_margin, trial).lines()


class _Wrapper:
    def __init__(self, paragraph: FormattedParagraph, limit: float, trial: Trial) -> None:
        self._paragraph = paragraph
        self._limit = limit
        self._scale = trial.scale
        self._text = paragraph.text[: round(len(paragraph.text) * trial.share)]
        widths = (
            (width + trial.lean * doubt) * trial.scale
            for width, doubt in zip(paragraph.widths, paragraph.doubts, strict=True)
        )
        self._offsets = [0, *accumulate(widths)]
        self._lines = [Line()]
        self._position = paragraph.first_indent
        self._is_after_gap = False

    def lines(self) -> list[Line]:
        for match in _WORD.finditer(self._text):
            word, (start, end) = match[1], match.span(1)
            if word == "\n":
                self._end_line(self._paragraph.sizes[start])
            elif word == "\t":
                self._position = self._paragraph.tab_after(self._position)
            elif word:
                self._add_word(start, end)
            self._position += self._width(end, match.end())
            self._is_after_gap = word == "\t" or len(match[2]) >= _WIDE_GAP
        last = self._lines[-1]
        last.size = last.size or self._paragraph.end_size * self._scale
        return self._lines

    def _add_word(self, start: int, end: int) -> None:
        if self._lines[-1].stretches and not self._has_room_for(start, end):
            self._end_line(0)
        word = self._text[start:end]
        while end - start > 1 and not self._has_room_for(start, end):
            stop = start + 1
            while self._has_room_for(start, stop + 1):
                stop += 1
            self._put(start, stop)
            self._lines[-1].split_word = word
            self._end_line(0)
            start = stop
        self._put(start, end)

    def _put(self, start: int, end: int) -> None:
        line, left = self._lines[-1], self._position
        if line.stretches and not self._is_after_gap:
            left = line.stretches.pop()[0]
        self._position += self._width(start, end)
        line.stretches.append((left, self._position))
        line.size = max(line.size, max(self._paragraph.sizes[start:end]) * self._scale)

    def _end_line(self, size_if_empty: float) -> None:
        self._lines[-1].size = self._lines[-1].size or size_if_empty * self._scale
        self._lines.append(Line())
        self._position = self._paragraph.margin

    def _has_room_for(self, start: int, end: int) -> bool:
        return self._position + self._width(start, end) <= self._limit

    def _width(self, start: int, end: int) -> float:
        return self._offsets[end] - self._offsets[start]
