"""The charts and pictures in a sheet's drawing, and the anchors that place them."""

from collections.abc import Hashable
from copy import deepcopy
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.features.charts import axes_of, data_of
from functions.documents.workbook.merging.features.elements import pop_children

_ANCHORS = ("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")
_GEOMETRY = ("from", "to", "pos", "ext")
_DEFAULT_CHART_SIZE = 5_400_000, 2_700_000
_EMU_PER_PIXEL = 9525


@dataclass(frozen=True, eq=False)
class Graphic:
    """A chart or a picture."""

    package: Package
    drawing: str
    anchor: Element
    element: Element
    """Its `graphicFrame` or its `pic`."""
    part: str
    """Its chart or its image."""

    @property
    def is_chart(self) -> bool:
        return tag_of(self.element) == "graphicFrame"

    def place(self) -> Hashable:
        """Return a value that is equal for graphics of one kind with the same position and size."""
        geometry = (x for each in self.anchor if tag_of(each) in _GEOMETRY for x in each.iter())
        values = ((tag_of(x), (x.text or "").strip(), *sorted(x.items())) for x in geometry)
        return self.is_chart, tuple(values)

    def origin(self) -> Hashable:
        """Return what openpyxl keeps of its identity, however it is changed."""
        if self.is_chart:
            return axes_of(self.package.xml(self.part))
        return tuple((x.get("id"), x.get("name")) for x in self.element.iterfind("*/{*}cNvPr"))

    def content(self) -> Hashable:
        """Return what it shows."""
        if self.is_chart:
            return data_of(self.package.xml(self.part))
        return sha256(self.package.read(self.part)).digest()


def graphics_on(book: Book, sheet: str) -> list[Graphic]:
    """Return a sheet's charts and pictures, of the kinds that openpyxl may have read."""
    package, found = book.package, []
    id, embed = map(package.relationship_attribute, ("id", "embed"))
    for drawing in package.related(book.parts[sheet], "drawing"):
        targets = {each.id: each.target for each in package.relationships(drawing)}
        for anchor in package.xml(drawing).iterchildren(*_ANCHORS):
            for element in (*anchor.iterfind("{*}graphicFrame"), *_pictures_in(anchor)):
                source = next(element.iter("{*}chart", "{*}blip"), element)
                if (part := targets.get(source.get(id) or source.get(embed, ""), "")) in package:
                    found.append(Graphic(package, drawing, anchor, element, part))
    return found


def move_like(anchor: Element, like: Graphic) -> None:
    """Give an anchor the place of a graphic, and its size unless that is only the default."""
    corners = anchor.find("{*}from"), anchor.find("{*}to")
    start, size = like.anchor.find("{*}from"), anchor.find("{*}ext")
    if start is not None and _has_default_size(like):
        if corners[0] is not None and corners[1] is not None:
            _slide(corners[0], corners[1], start)
            return
        if corners[0] is not None and size is not None:
            anchor.replace(corners[0], deepcopy(start))
            return
    pop_children(anchor, *_GEOMETRY)
    anchor[:0] = [deepcopy(each) for each in like.anchor if tag_of(each) in _GEOMETRY]
    if anchor.tag != like.anchor.tag:
        anchor.tag = like.anchor.tag
        anchor.attrib.pop("editAs", None)


def _pictures_in(anchor: Element) -> list[Element]:
    return [*anchor.iterfind("{*}pic"), *anchor.iterfind("{*}grpSp/{*}pic")]


def _has_default_size(graphic: Graphic) -> bool:
    """Return whether a graphic has the size that it gets when its anchor is set to a cell."""
    from PIL import Image  # Slow to import.

    if (size := graphic.anchor.find("{*}ext")) is None:
        return False
    default: tuple[int, ...] = _DEFAULT_CHART_SIZE
    if not graphic.is_chart:
        pixels = Image.open(BytesIO(graphic.package.read(graphic.part))).size
        default = tuple(each * _EMU_PER_PIXEL for each in pixels)
    return (size.get("cx"), size.get("cy")) == tuple(map(str, default))


def _slide(first: Element, last: Element, start: Element) -> None:
    """Move two corners equally far, so that the first is in the cell of `start`."""
    for name in ("{*}col", "{*}row"):
        distance = int(start.findtext(name, "0")) - int(first.findtext(name, "0"))
        for number in (*first.iterfind(name), *last.iterfind(name)):
            number.text = str(int(number.text or 0) + distance)
