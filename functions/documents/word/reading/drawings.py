"""Finds a story's pictures and shapes: those that are concealed, and what they lie on or under."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from functions.documents.drawing.fills import NO_PAINT, is_opaque
from functions.documents.drawing.geometry import EMU, Box, points
from functions.documents.drawing.picture_visibility import (
    frame_reason,
    is_opaque_picture,
    picture_reason,
)
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, is_true, tag_of, word_attribute
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.paragraphs.paragraph import is_deleted
from functions.documents.paragraphs.reader import text_within
from functions.documents.paragraphs.visibility import ConcealedObject, Reason
from functions.documents.word.reading.page import page_of
from functions.documents.word.reading.paints import Paints
from functions.documents.word.reading.styles import child

_LEGACY_SHAPES = [
    f"{{urn:schemas-microsoft-com:vml}}{name}"
    for name in ("shape", "rect", "roundrect", "oval", "group")
]
_LINE_HEIGHT = 10
_WORDS_WIDTH = 72


class Position(NamedTuple):
    """Where a drawing floats, in one direction."""

    offset: float = 0
    origin: str = ""
    """What the offset is from, such as "page". It is "" if the drawing has no offset."""


@dataclass(frozen=True)
class Drawing:
    """A picture, chart, shape or group, in DrawingML or in VML."""

    element: Element
    name: str
    width: float
    height: float
    across: Position
    down: Position
    is_hidden: bool
    is_behind_text: bool

    @property
    def noun(self) -> str:
        names = {"pic": "picture", "imagedata": "picture", "chart": "chart", "relIds": "diagram"}
        if self.element.find(".//{*}txbxContent") is not None:
            return "text box"
        found = next(self.element.iter([f"{{*}}{name}" for name in names]), None)
        return "shape" if found is None else names[tag_of(found)]


class Drawings:
    """The drawings of one part. Word lays out pages only on opening, so places are estimates."""

    def __init__(self, package: Package, part: str) -> None:
        self._package = package
        self._part = part
        frames = package.xml(part).iter("{*}inline", "{*}anchor", *_LEGACY_SHAPES)
        self.all = [
            _modern(each) if tag_of(each) in ("inline", "anchor") else _legacy(each)
            for each in frames
            if not is_fallback(each) and not is_deleted(each) and ancestor_of(each, "group") is None
        ]

    def concealed(self) -> Iterator[ConcealedObject]:
        """Yield the drawings that are hidden, invisible, tiny or off the page."""
        for each in self.all:
            if reason := self._reason(each):
                yield concealed_drawing(each, reason)

    @cached_property
    def covers(self) -> dict[Element | None, Reason]:
        """Why each paragraph that an opaque drawing lies on is not seen."""
        return {
            ancestor_of(each.element, "p"): Reason("covered", f"{each.name!r} is in front of it")
            for each in self.all
            if self._lies_on_its_paragraph(each) and self._is_opaque(each)
        }

    def may_lie_behind(self, paragraph: Element) -> bool:
        """Return whether a picture or a filled shape may be what a paragraph is seen against."""
        page = self._package.view(page_of)
        holders = set(paragraph.iterancestors())
        is_floating = any(tag_of(each) == "txbxContent" for each in holders)
        for each in self._painted_by_page[self._page_numbers.get(paragraph, 0)]:
            if each.element in holders:
                if len(list(each.element.iter("{*}wsp", "{*}pic", *_LEGACY_SHAPES))) > 1:
                    return True
            elif is_floating or (each.is_behind_text and each.width > page.width / 4):
                return True
        return False

    @cached_property
    def has_page_backdrop(self) -> bool:
        """Whether a picture or a filled shape lies behind a large share of the page."""
        page = self._package.view(page_of)
        large = (x for x in self.all if x.width * x.height > page.width * page.height / 3)
        return any(self._is_painted(each) for each in large)

    def _reason(self, drawing: Drawing) -> Reason | None:
        page = self._package.view(page_of)
        if drawing.is_hidden:
            return Reason("hidden")
        if _is_beyond(drawing.across, drawing.width, page.width, page.left_margin):
            return Reason("off the page")
        if _is_beyond(drawing.down, drawing.height, page.height, page.top_margin):
            return Reason("off the page")
        size = drawing.width, drawing.height
        too_small = frame_reason(self._package, self._part, drawing.element, *size)
        # A line has no height, and some text boxes grow to fit their text.
        if too_small and drawing.noun != "shape" and not _fits_its_text(drawing.element):
            return too_small
        picture = drawing.element.find("{*}graphic/{*}graphicData/{*}pic")
        return None if picture is None else picture_reason(picture)

    def _lies_on_its_paragraph(self, drawing: Drawing) -> bool:
        if (
            drawing.is_behind_text
            or drawing.is_hidden
            or child(drawing.element, "wrapNone") is None
        ):
            return False
        page = self._package.view(page_of)
        left = drawing.across.offset - (page.left_margin if drawing.across.origin == "page" else 0)
        box = Box(left, drawing.down.offset, drawing.width, drawing.height)
        if drawing.down.origin in ("paragraph", "line") and drawing.across.origin:
            return Box(0, 0, _WORDS_WIDTH, _LINE_HEIGHT).share_in(box) > 0.75
        return drawing.width * drawing.height > page.width * page.height * 0.75

    def _is_opaque(self, drawing: Drawing) -> bool:
        content = drawing.element.find("{*}graphic/{*}graphicData/*")
        if content is None or self._reason(drawing):
            return False
        if tag_of(content) == "pic":
            return is_opaque_picture(self._package, self._part, content)
        return tag_of(content) == "wsp" and is_opaque(self._package.view(Paints).of_shape(content))

    def _is_painted(self, drawing: Drawing) -> bool:
        if drawing.is_hidden or drawing.element.find(".//{*}textpath") is not None:
            return False  # A watermark's letters are no background.
        if next(drawing.element.iter("{*}pic", "{*}imagedata", "{*}chart"), None) is not None:
            return True
        paints = self._package.view(Paints)
        shapes = drawing.element.iter("{*}wsp", *_LEGACY_SHAPES)
        return any(paints.of_shape(each) not in (NO_PAINT, paints.page) for each in shapes)

    @cached_property
    def _painted_by_page(self) -> dict[int, list[Drawing]]:
        found: dict[int, list[Drawing]] = defaultdict(list)
        for each in filter(self._is_painted, self.all):
            found[self._page_numbers.get(ancestor_of(each.element, "p"), 0)].append(each)
        return found

    @cached_property
    def _page_numbers(self) -> dict[Element | None, int]:
        """The page of each paragraph, as far as the file records where its pages break."""
        numbers: dict[Element | None, int] = {}
        page = 0
        for each in self._package.xml(self._part).iter("{*}p", "{*}br", "{*}lastRenderedPageBreak"):
            if tag_of(each) == "p":
                numbers[each] = page
            elif tag_of(each) != "br" or word_attribute(each, "type") == "page":
                page += 1
                if tag_of(each) != "br":
                    numbers[ancestor_of(each, "p")] = page
        return numbers


def concealed_drawing(drawing: Drawing, reason: Reason) -> ConcealedObject:
    """Return the record of a drawing that is not seen for this reason."""
    content = text_within(drawing.element) or drawing.name
    return ConcealedObject(drawing.element, drawing.noun, content, reason)


def _is_beyond(position: Position, size: float, page: float, margin: float) -> bool:
    """Return whether a drawing is off the page in one direction, wherever its origin may be."""
    earliest, latest = {"page": (0, 0), "margin": (margin, margin)}.get(position.origin, (0, page))
    return earliest + position.offset >= page or latest + position.offset + size < 0


def _fits_its_text(frame: Element) -> bool:
    if next(frame.iter("{*}spAutoFit", "{*}pctWidth", "{*}pctHeight"), None) is not None:
        return frame.find(".//{*}txbxContent") is not None
    return any("fit-shape-to-text:t" in x.get("style", "") for x in frame.iter("{*}textbox"))


def _modern(frame: Element) -> Drawing:
    def position(name: str) -> Position:
        holder = frame.find(f".//{{*}}{name}[{{*}}posOffset]")
        if holder is None or ancestor_of(holder, "anchor", "inline") is not frame:
            return Position()
        return Position(
            points(holder.findtext("{*}posOffset"), EMU), holder.get("relativeFrom", "")
        )

    def attribute(holder: str, name: str) -> str | None:
        found = child(frame, holder)
        return None if found is None else found.get(name)

    return Drawing(
        frame,
        attribute("docPr", "name") or "",
        points(attribute("extent", "cx"), EMU, _WORDS_WIDTH),
        points(attribute("extent", "cy"), EMU, _WORDS_WIDTH),
        position("positionH"),
        position("positionV"),
        is_hidden=is_true(attribute("docPr", "hidden")),
        is_behind_text=is_true(frame.get("behindDoc")),
    )


def _legacy(shape: Element) -> Drawing:
    declarations = (each.partition(":") for each in shape.get("style", "").split(";"))
    style = {name.strip(): value.strip() for name, _, value in declarations}

    def position(side: str, direction: str) -> Position:
        origin = style.get(f"mso-position-{direction}-relative", "text")
        return Position(points(style.get(f"margin-{side}"), 1), origin)

    return Drawing(
        shape,
        shape.get("alt") or shape.get("id", ""),
        points(style.get("width"), 1, _WORDS_WIDTH),
        points(style.get("height"), 1, _WORDS_WIDTH),
        position("left", "horizontal"),
        position("top", "vertical"),
        is_hidden=style.get("visibility") == "hidden",
        is_behind_text=style.get("z-index", "").startswith("-"),
    )
