"""Reads the words and graphics on a PDF's page, each with its look and its place."""

import ctypes
import re
import zlib
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, product, starmap
from math import dist
from typing import Any, NamedTuple

import numpy
from pypdfium2 import raw

from functions.documents.pages.pairs import Box

# Chinese, Japanese and Thai have no spaces, so each character counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(rf"\.{{3,}}|[^\W{_UNSPACED}]+(?:[.,]\d+)*|\S")
_LINE = re.compile(r"[^\r\n\x02]+\x02?")  # PDFium gives \x02 for a hyphen that ends a line.
_SCALE = 10**6
_STROKE_POINTS = 3.5
_ASCENT, _DESCENT = 0.8, 0.2
_WHITE = 0xFFFFFF
_RECTANGLE_SEGMENTS = 7
_INSET = 0.003  # A share of the page that leads from the corner of a word to its inside.
_GRAPHICS = raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH
_MOST_SHAPES = 3000


class Graphic(NamedTuple):
    """The look of a picture or a shape. Its size is in points."""

    content: Hashable
    width: int
    height: int
    length: int
    """That of a shape's outline, which tells two lines of a chart apart."""


@dataclass(eq=False, slots=True)
class Word:
    """A word, a punctuation mark or a graphic. A graphic has no text."""

    text: str
    look: Hashable
    """Its font, size, colour, shading and underline or else its `Graphic`."""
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
    """Return a pypdfium2 page's lines in reading order, with each graphic as a line of its own."""
    reader = _PageReader(page, number)
    lines = list(reader.lines())
    lowest = list(accumulate((line[0].box.top for line in lines), max))
    places = [(at, 1, line) for at, line in enumerate(lines)]
    for graphic in reader.graphics([word for line in lines for word in line]):
        places.append((bisect_left(lowest, graphic.box.top + _INSET), 0, (graphic,)))
    return [line for *_, line in sorted(places, key=lambda place: place[:2])]


def equate_graphics(words: Iterable[Word]) -> None:
    """Give one look to graphics that differ only by a point, as one that has moved may."""
    known: set[Graphic] = set()
    for word in words:
        if isinstance(look := word.look, Graphic):
            steps = product((0, -1, 1), repeat=3)
            content, width, height, length = look
            near = (Graphic(content, width + x, height + y, length + z) for x, y, z in steps)
            word.look = look = next((each for each in near if each in known), look)
            known.add(look)


class _PageReader:
    def __init__(self, page: Any, number: int) -> None:
        self._page, self._number = page, number
        self._text = page.get_textpage()
        self._paths = self._objects(raw.FPDF_PAGEOBJ_PATH)
        self._axes = [self._on_picture(*each) for each in ((0, 0), (1000, 0), (0, 1000))]

    def lines(self) -> Iterator[Line]:
        codes = (raw.FPDFText_GetUnicode(self._text, x) for x in range(self._text.count_chars()))
        text = "".join(chr(each) if 0 < each < 0x110000 else "\ufffd" for each in codes)
        for line in _LINE.finditer(text):
            if words := tuple(map(self._word, _WORD.finditer(text, *line.span()))):
                yield words

    def graphics(self, words: list[Word]) -> Iterator[Word]:
        """Yield the pictures, and the shapes that are neither thin lines nor the words' shading."""
        for each in self._objects(raw.FPDF_PAGEOBJ_IMAGE):
            yield self._graphic(each, _content_of(each))
        for group in self._objects(raw.FPDF_PAGEOBJ_FORM):
            if parts := tuple(map(_content_of, self._page.get_objects(_GRAPHICS, form=group))):
                yield self._graphic(group, parts)
        xs, ys = numpy.array([(x.box.left, x.box.top) for x in words]).reshape(-1, 2).T + _INSET
        for path in self._paths:
            shape = self._graphic(path, _content_of(path))
            left, top, right, bottom = shape.box
            has_words = ((left < xs) & (xs < right) & (top < ys) & (ys < bottom)).any()
            is_shading = has_words and raw.FPDFPath_CountSegments(path) <= _RECTANGLE_SEGMENTS
            if not (is_shading or _is_thin(*path.get_bounds())):
                yield shape

    def _graphic(self, graphic: Any, content: Hashable) -> Word:
        left, bottom, right, top = bounds = graphic.get_bounds()
        look = Graphic(content, round(right - left), round(top - bottom), _length_of(graphic))
        return Word("", look, self._number, self._box(*bounds))

    def _word(self, found: re.Match[str]) -> Word:
        first, last = found.start(), found.end() - 1
        ends = [self._text.get_charbox(each, loose=True) for each in (first, last)]
        x, y, across, up = self._em_of(first)
        # A character's own box may hug its ink, and then the words of a line would not be level.
        line = x - _DESCENT * across, y - _DESCENT * up, x + _ASCENT * across, y + _ASCENT * up
        box = Box.around(*(self._box(*each) for each in (*ends, line)))
        middle = (ends[0][0] + ends[0][2]) / 2
        look = self._font(first), self._font(last), self._decoration(middle, y, up)
        # A row of dots is as long as the room beside it, which says nothing.
        text = "…" if found[0].startswith("...") else found[0].replace("\x02", "-")
        return Word(text, look, self._number, box)

    def _em_of(self, index: int) -> tuple[float, float, float, float]:
        """Return a character's origin on its baseline, and the step up by its font's size."""
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(self._text, index, x, y)
        raw.FPDFText_GetMatrix(self._text, index, matrix)
        size = raw.FPDFText_GetFontSize(self._text, index)
        return x.value, y.value, matrix.c * size, matrix.d * size

    def _font(self, index: int) -> Hashable:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._text, index, name, len(name), None)
        size = round(raw.FPDFText_GetFontSize(self._text, index), 1)
        colour = _colour(raw.FPDFText_GetFillColor, self._text, index)
        return name.value.rpartition(b"+")[2], size, colour  # Before the plus is a subset's tag.

    def _decoration(self, x: float, baseline: float, size: float) -> Hashable:
        """Return the colour behind a character, and whether a line runs through or under it."""
        lefts, bottoms, rights, tops, colours = self._shapes
        y, is_across = baseline + size / 4, (lefts < x) & (x < rights)
        behind = colours[is_across & (bottoms < y) & (y < tops) & (colours >= 0)]
        middles = (tops + bottoms)[is_across & (tops - bottoms < _STROKE_POINTS)] / 2
        has_stroke = ((baseline - _DESCENT * size < middles) & (middles < y + size / 4)).any()
        return int(behind[-1]) if len(behind) else _WHITE, bool(has_stroke)

    @cached_property
    def _shapes(self) -> Any:
        """Arrays of the edges and the fills of the page's shapes. No fill is -1."""
        return numpy.array([(*x.get_bounds(), _fill_of(x)) for x in self._paths]).reshape(-1, 5).T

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


def _content_of(graphic: Any) -> Hashable:
    """Return the digest of a picture, or the colours of a shape."""
    if graphic.type == raw.FPDF_PAGEOBJ_IMAGE:
        return zlib.crc32(graphic.get_data())
    return _fill_of(graphic), _colour(raw.FPDFPageObj_GetStrokeColor, graphic)


def _length_of(graphic: Any) -> int:
    """Return the distance along the points of a shape, or 0 for any other graphic."""
    points, x, y = [], ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(graphic)):
        raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(graphic, index), x, y)
        points.append((x.value, y.value))
    return round(sum(starmap(dist, pairwise(points))))


def _is_thin(left: float, bottom: float, right: float, top: float) -> bool:
    return min(right - left, top - bottom) < _STROKE_POINTS


def _fill_of(path: Any) -> int:
    mode, has_stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, mode, has_stroke)
    return _colour(raw.FPDFPageObj_GetFillColor, path) if mode.value else -1


def _colour(get: Any, *arguments: Any) -> int:
    red, green, blue, _ = channels = [ctypes.c_uint() for _ in "rgba"]
    get(*arguments, *channels)
    return red.value << 16 | green.value << 8 | blue.value
