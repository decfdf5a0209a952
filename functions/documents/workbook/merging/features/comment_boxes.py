"""The boxes that show comments. They share a sheet's VML drawing with its form controls.

Excel's VML is often not well-formed, so it is edited as text, and all else in it keeps its bytes.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice
from math import inf
from typing import NamedTuple

from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.features.elements import ensure_child, pop_children
from functions.documents.workbook.merging.features.parts import Parts
from functions.documents.workbook.structure.sheets.identifiers import (
    SHAPES_PER_BLOCK,
    blocks_in,
    unused_blocks,
)

_VML = "application/vnd.openxmlformats-officedocument.vmlDrawing"
_SHAPE = re.compile(rb"<((?:[\w.-]+:)?shape)\s(?:[^>]*/>|.*?</\1>)", re.DOTALL)
_IS_NOTE = re.compile(rb"""ObjectType=["']Note""")
_ROW, _COLUMN, _ANCHOR = (
    re.compile(rb"(<(?:[\w.-]+:)?%s>)([^<]*)" % name) for name in (b"Row", b"Column", b"Anchor")
)
_WIDTH, _HEIGHT = (
    re.compile(rb"(?<![\w-])%s:\s*([0-9.]+)(\w*)" % name) for name in (b"width", b"height")
)
_SHAPE_ID = re.compile(rb"_x0000_[si]([0-9]{1,10})")
_BLOCK_LIST = re.compile(rb"""(idmap\s[^>]*?data=["'][0-9, ]+)""")
_PIXELS_PER_UNIT = {b"pt": 96 / 72, b"in": 96, b"cm": 96 / 2.54, b"mm": 96 / 25.4}
_USUAL_CELL = 64, 20  # Its width and height in pixels.

_NAMESPACES = (
    b'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" '
    b'xmlns:x="urn:schemas-microsoft-com:office:excel"'
)
_EMPTY = (
    b'<xml %s><o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="%d"/></o:shapelayout></xml>'
)
_BOX_TYPE = (
    b'<v:shapetype %s id="_x0000_t202" coordsize="21600,21600" o:spt="202" '
    b'path="m,l,21600r21600,l21600,xe"><v:stroke joinstyle="miter"/>'
    b'<v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>'
)
_BOX = (
    b'<v:shape %s id="_x0000_s%d" type="#_x0000_t202" fillcolor="#ffffe1" o:insetmode="auto" '
    b'style="position:absolute;width:0;height:0;visibility:hidden"><v:fill color2="#ffffe1"/>'
    b'<v:shadow color="black" obscured="t"/><v:path o:connecttype="none"/>'
    b'<v:textbox style="mso-direction-alt:auto"><div style="text-align:left"/></v:textbox>'
    b'<x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/>'
    b"<x:Anchor>1, 15, 0, 2, 1, 15, 0, 2</x:Anchor><x:AutoFill>False</x:AutoFill>"
    b"<x:Row>0</x:Row><x:Column>0</x:Column></x:ClientData></v:shape>"
)


class Size(NamedTuple):
    """The width and height of a box, in pixels."""

    width: int = 144
    height: int = 79


def sizes_on(book: Book, sheet: str) -> dict[Area, Size]:
    """Return the size of each box on a sheet."""
    parts = book.package.related(book.parts[sheet], "vmlDrawing")
    return {
        cell: Size(_pixels(width), _pixels(height))
        for part in parts
        for cell, box in _boxes_in(book.package.read(part))
        if (width := _WIDTH.search(box)) and (height := _HEIGHT.search(box))
    }


class Boxes:
    """Edits the boxes of one sheet of the target. A box is known by the cell that it first had."""

    def __init__(self, parts: Parts, sheet: str) -> None:
        self._parts, book = parts, parts.versions.target
        self._package, self._owner = book.package, book.parts[sheet]
        link = book.grid(sheet).frame.find("{*}legacyDrawing")
        self._part = None if link is None else self._package.target_of(self._owner, link)
        if self._part:
            self._xml = self._package.read(self._part)
        else:
            self._xml = _EMPTY % (_NAMESPACES, next(unused_blocks(self._package)))
        self._boxes = dict(_boxes_in(self._xml))
        self._added: list[tuple[Area, Size]] = []

    def add(self, cell: Area, size: Size | None) -> None:
        self._added.append((cell, size or Size()))

    def remove(self, cell: Area) -> None:
        self._boxes[cell] = b""

    def move(self, cell: Area, to: Area) -> None:
        self._boxes[cell] = _moved(self._boxes.get(cell, b""), cell, to)

    def resize(self, cell: Area, size: Size) -> None:
        self._boxes[cell] = _resized(self._boxes.get(cell, b""), size)

    def save(self) -> None:
        """Store the drawing, or remove it if it has no shape left."""
        xml = _SHAPE.sub(lambda x: self._boxes[at] if (at := _cell_of(x[0])) else x[0], self._xml)
        xml = self._with_added(xml) if self._added else xml
        package = self._package
        if self._part and _SHAPE.search(xml):
            if xml != self._xml:
                package.write(self._part, xml)
            return
        with self._parts.editing(self._owner) as frame:
            pop_children(frame, "legacyDrawing")
            if self._added:
                part = self._parts.add_bytes("drawings/vmlDrawing.vml", xml, _VML)
                id = package.relate(self._owner, "vmlDrawing", part)
                ensure_child(frame, "legacyDrawing").set(package.relationship_attribute("id"), id)

    def _with_added(self, xml: bytes) -> bytes:
        own, taken = blocks_in(xml), set(map(int, _SHAPE_ID.findall(xml)))
        blocks = chain(own, (each for each in unused_blocks(self._package) if each not in own))
        every = (each * SHAPES_PER_BLOCK + n for each in blocks for n in range(1, SHAPES_PER_BLOCK))
        ids = list(islice((each for each in every if each not in taken), len(self._added)))
        more = sorted({each // SHAPES_PER_BLOCK for each in ids} - set(own))
        xml = _BLOCK_LIST.sub(lambda x: x[1] + b"".join(b",%d" % each for each in more), xml, 1)
        namespaces = b"" if _NAMESPACES in b" ".join(xml[:1000].split()) else _NAMESPACES
        shapes = [] if re.search(rb"""id=["']_x0000_t202""", xml) else [_BOX_TYPE % namespaces]
        for id, (cell, size) in zip(ids, self._added, strict=True):
            shapes.append(_resized(_moved(_BOX % (namespaces, id), Area.of_cell(1, 1), cell), size))
        head, end, tail = xml.rpartition(b"</")
        return b"".join([head, *shapes, end, tail])


def _pixels(length: re.Match[bytes]) -> int:
    return int(float(length[1]) * _PIXELS_PER_UNIT.get(length[2], 1))


def _boxes_in(xml: bytes) -> Iterator[tuple[Area, bytes]]:
    return ((cell, x[0]) for x in _SHAPE.finditer(xml) if (cell := _cell_of(x[0])))


def _cell_of(shape: bytes) -> Area | None:
    """Return the cell whose comment a shape shows, or None if it is some other shape."""
    row, column = _ROW.search(shape), _COLUMN.search(shape)
    if not (_IS_NOTE.search(shape) and row and column):
        return None
    return Area.of_cell(int(row[2]) + 1, int(column[2]) + 1)


def _moved(box: bytes, old: Area, new: Area) -> bytes:
    box = _ROW.sub(lambda match: match[1] + b"%d" % (new.top - 1), box)
    box = _COLUMN.sub(lambda match: match[1] + b"%d" % (new.left - 1), box)
    corners = _corners(box)
    for index in range(0, len(corners), 4):
        corners[index] += new.left - old.left
        corners[index + 2] += new.top - old.top
    return _with_corners(box, corners)


def _resized(box: bytes, size: Size) -> bytes:
    box = _WIDTH.sub(b"width:%dpx" % size.width, box, 1)
    box = _HEIGHT.sub(b"height:%dpx" % size.height, box, 1)
    if corners := _corners(box):
        for index, length, usual in zip((0, 2), size, _USUAL_CELL, strict=True):
            cells, offset = divmod(corners[index + 1] + length, usual)
            corners[index + 4 : index + 6] = corners[index] + cells, offset
    return _with_corners(box, corners)


def _corners(box: bytes) -> list[int]:
    """Return the column and the row of a box's first and last corner, each before its offset."""
    anchor = _ANCHOR.search(box)
    numbers = re.findall(rb"-?[0-9]+", anchor[2]) if anchor else []
    return list(map(int, numbers)) if len(numbers) == 8 else []


def _with_corners(box: bytes, corners: list[int]) -> bytes:
    limits = 2 * (LAST_COLUMN - 1, inf, LAST_ROW - 1, inf)
    numbers = [b"%d" % max(0, min(x)) for x in zip(corners, limits, strict=False)]
    return _ANCHOR.sub(lambda match: match[1] + b", ".join(numbers), box) if corners else box
