"""Reads the words and pictures on a PDF's page, each with its look and its place."""

import ctypes
import re
import zlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy
from pypdfium2 import raw

from functions.documents.pages.pairs import Box

# Chinese, Japanese and Thai have no spaces, so each character counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(rf"\.{{3,}}|[^\W{_UNSPACED}]+(?:[.,]\d+)*|\S")
_LINE = re.compile(r"[^\r\n\x02]+\x02?")  # PDFium gives \x02 for a hyphen that ends a line.
_SCALE = 10**6
_STROKE_POINTS = 2.5
_STROKE_BAND = 0.3, 0.95
"""The shares of a word's height between which a thin line strikes it out or underlines it."""
_MOST_SHAPES = 3000


@dataclass(eq=False, slots=True)
class Word:
    """A word, a punctuation mark or a picture. A picture has no text."""

    text: str
    look: Hashable
    """Its font, size, colour, shading and underline or, for a picture, a digest."""
    page: int
    box: Box

    @property
    def key(self) -> Hashable:
        """A value that is equal for words that read and look the same."""
        return self.text, self.look


Line = tuple[Word, ...]


def key_of(line: Line) -> Hashable:
    return tuple(each.key for each in line)


def lines_on(page: Any, number: int) -> list[Line]:
    """Return a pypdfium2 page's lines in reading order, with each picture as a line of its own."""
    reader = _PageReader(page, number)
    lines = list(reader.lines())
    for picture in reader.pictures():
        below = (at for at, line in enumerate(lines) if line[0].box.top >= picture.box.top)
        lines.insert(next(below, len(lines)), (picture,))
    return lines


class _PageReader:
    def __init__(self, page: Any, number: int) -> None:
        self._page, self._number = page, number
        self._text = page.get_textpage()
        self._axes = [self._on_picture(*each) for each in ((0, 0), (1000, 0), (0, 1000))]

    def lines(self) -> Iterator[Line]:
        codes = (raw.FPDFText_GetUnicode(self._text, x) for x in range(self._text.count_chars()))
        text = "".join(chr(each) if 0 < each < 0x110000 else "\ufffd" for each in codes)
        for line in _LINE.finditer(text):
            if words := tuple(map(self._word, _WORD.finditer(text, *line.span()))):
                yield words

    def pictures(self) -> Iterator[Word]:
        for each in self._objects(raw.FPDF_PAGEOBJ_IMAGE):
            left, bottom, right, top = bounds = each.get_bounds()
            look = zlib.crc32(each.get_data()), round(right - left), round(top - bottom)
            yield Word("", look, self._number, self._box(*bounds))

    def _word(self, found: re.Match[str]) -> Word:
        first, last = found.start(), found.end() - 1
        ends = [self._text.get_charbox(each, loose=True) for each in {first, last}]
        box = Box.around(*(self._box(*each) for each in ends))
        # A row of dots is as long as the room beside it, which says nothing.
        text = "…" if found[0].startswith("...") else found[0].replace("\x02", "-")
        return Word(text, (self._font(first), self._decoration(*ends[0])), self._number, box)

    def _font(self, index: int) -> Hashable:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._text, index, name, len(name), None)
        size = round(raw.FPDFText_GetFontSize(self._text, index), 1)
        colour = _colour(raw.FPDFText_GetFillColor, self._text, index)
        return name.value.rpartition(b"+")[2], size, colour  # Before the plus is a subset's tag.

    def _decoration(self, left: float, bottom: float, right: float, top: float) -> Hashable:
        """Return the colour behind a character, and whether a line runs through or under it."""
        lefts, bottoms, rights, tops, colours = self._shapes
        x, y = (left + right) / 2, (bottom + top) / 2
        is_across, is_thin = (lefts < x) & (x < rights), tops - bottoms < _STROKE_POINTS
        behind = colours[is_across & (bottoms < y) & (y < tops) & (colours >= 0)]
        upper, lower = (top - each * (top - bottom) for each in _STROKE_BAND)
        middles = (tops + bottoms) / 2
        has_stroke = (is_across & is_thin & (lower < middles) & (middles < upper)).any()
        return int(behind[-1]) if len(behind) else 0xFFFFFF, bool(has_stroke)

    @cached_property
    def _shapes(self) -> Any:
        """Arrays of the edges and the fills of the page's shapes. No fill is -1."""
        paths = self._objects(raw.FPDF_PAGEOBJ_PATH)
        return numpy.array([(*x.get_bounds(), _fill_of(x)) for x in paths]).reshape(-1, 5).T

    def _objects(self, type: int) -> list[Any]:
        return list(self._page.get_objects([type], max_depth=1))[:_MOST_SHAPES]

    def _box(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Return a rectangle of the PDF as it lies on the page's picture, which may be turned."""
        (x, y), across, up = self._axes
        corners = (left / 1000, bottom / 1000), (right / 1000, top / 1000)
        xs = [x + a * (across[0] - x) + b * (up[0] - x) for a, b in corners]
        ys = [y + a * (across[1] - y) + b * (up[1] - y) for a, b in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))

    def _on_picture(self, x: float, y: float) -> tuple[float, float]:
        across, down = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(self._page, 0, 0, _SCALE, _SCALE, 0, x, y, across, down)
        return across.value / _SCALE, down.value / _SCALE


def _fill_of(path: Any) -> int:
    mode, has_stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, mode, has_stroke)
    return _colour(raw.FPDFPageObj_GetFillColor, path) if mode.value else -1


def _colour(get: Any, *arguments: Any) -> int:
    red, green, blue, _ = channels = [ctypes.c_uint() for _ in "rgba"]
    get(*arguments, *channels)
    return red.value << 16 | green.value << 8 | blue.value
