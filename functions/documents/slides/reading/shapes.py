"""Lists the shapes of a slide from back to front, with their places and what they inherit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from functions.documents.drawing.geometry import EMU, Box, points
from functions.documents.opc.xml import Element, is_true, tag_of

DEGREE = 1 / 60_000
"""DrawingML's unit of angle."""

_SHAPES = ("sp", "pic", "graphicFrame", "cxnSp", "grpSp")
_NOUNS = {"pic": "picture", "grpSp": "group", "tbl": "table", "chart": "chart", "relIds": "diagram"}
_MASTER_TYPES = {
    "title": "title",
    "ctrTitle": "title",
    "dt": "dt",
    "ftr": "ftr",
    "sldNum": "sldNum",
}


@dataclass(frozen=True, eq=False)
class Shape:
    """A shape, picture, table, chart or group."""

    element: Element
    inherits: tuple[Element, ...]
    """The placeholders that it inherits from: its layout's, and then its master's."""
    group: "Shape | None"

    @property
    def kind(self) -> str:
        """The element's name, such as "sp" or "pic"."""
        return tag_of(self.element)

    @property
    def name(self) -> str:
        return self.attribute("name") or ""

    @property
    def is_hidden(self) -> bool:
        """Whether it is switched off, or a group that it is in is."""
        return is_true(self.attribute("hidden")) or bool(self.group and self.group.is_hidden)

    def attribute(self, name: str) -> str | None:
        """Return one of the attributes that identify it, such as "id"."""
        properties = self.element.find("*/{*}cNvPr")
        return None if properties is None else properties.get(name)

    def inherited(self, path: str) -> Iterator[Element]:
        """Yield what is at a path in the shape, and then in the placeholders it inherits from."""
        for each in (self.element, *self.inherits):
            yield from each.iterfind(path)

    @cached_property
    def frame(self) -> Box | None:
        """Its place before it is turned, in its group's units, or None if it has none."""
        return _box_in(self._transform, "off", "ext")

    @cached_property
    def box(self) -> Box | None:
        """Its bounds on the slide."""
        return self.frame and self._on_slide(self.frame)

    @property
    def is_upright(self) -> bool:
        """Whether its edges are parallel to the slide's."""
        return self._degrees % 90 == 0 and (self.group is None or self.group.is_upright)

    @cached_property
    def placement(self) -> tuple[Box, float] | None:
        """Its place on the slide before it is turned, and how many degrees its text is turned.

        A group stretches and mirrors its members, but not their letters.
        """
        if self.frame is None or self.box is None:
            return None
        width, height = self.frame.width, self.frame.height
        degrees, group = self._degrees + 180 * self._flips[1], self.group
        while group:
            across, down = group._stretch[:: -1 if round(degrees / 90) % 2 else 1]
            width, height = width * across, height * down
            is_mirrored, is_upside_down = group._flips
            degrees = -degrees if is_mirrored != is_upside_down else degrees
            degrees, group = degrees + group._degrees + 180 * is_upside_down, group.group
        return self.box.resized(width, height), degrees

    @cached_property
    def outline(self) -> Element | None:
        """Its `a:prstGeom` or `a:custGeom`."""
        found = (x for x in self.inherited("{*}spPr/*") if tag_of(x) in ("prstGeom", "custGeom"))
        return next(found, None)

    @property
    def noun(self) -> str:
        """What a person calls it, such as "picture" or "table"."""
        content = self.element.find("{*}graphic/{*}graphicData/*")
        return _NOUNS.get(self.kind if content is None else tag_of(content), "shape")

    def _on_slide(self, area: Box) -> Box:
        """Return the bounds on the slide of a part of its `frame`."""
        if self.frame:
            area = area.turned(self._degrees, self.frame.centre)
        return self.group._from_inside(area) if self.group else area

    def _from_inside(self, area: Box) -> Box:
        """Return the bounds on the slide of an area that is given in this group's own units."""
        outer, inner = self.frame, self._inner_frame
        if outer is None or inner is None:
            return self._on_slide(area)
        across, down = self._stretch
        is_mirrored, is_upside_down = self._flips
        left = inner.right - area.right if is_mirrored else area.left - inner.left
        top = inner.bottom - area.bottom if is_upside_down else area.top - inner.top
        size = area.width * across, area.height * down
        return self._on_slide(Box(outer.left + left * across, outer.top + top * down, *size))

    @cached_property
    def _inner_frame(self) -> Box | None:
        return _box_in(self._transform, "chOff", "chExt")

    @property
    def _stretch(self) -> tuple[float, float]:
        """How many times as wide and as high a group makes its members."""
        outer, inner = self.frame, self._inner_frame
        if outer is None or inner is None:
            return 1, 1
        across = outer.width / inner.width if inner.width else 1
        return across, outer.height / inner.height if inner.height else 1

    @property
    def _flips(self) -> tuple[bool, bool]:
        """Whether it is mirrored from left to right, and from top to bottom."""
        if self._transform is None:
            return False, False
        return is_true(self._transform.get("flipH")), is_true(self._transform.get("flipV"))

    @cached_property
    def _transform(self) -> Element | None:
        for each in (self.element, *self.inherits):
            for path in ("{*}spPr/{*}xfrm", "{*}grpSpPr/{*}xfrm", "{*}xfrm"):
                if (found := each.find(path)) is not None:
                    return found
        return None

    @property
    def _degrees(self) -> float:
        return 0 if self._transform is None else round(points(self._transform.get("rot"), DEGREE))


def shapes_in(root: Element, bases: list[Element]) -> list[Shape]:
    """Return a slide's shapes, each group before its members. `bases` are its layout and master."""
    offered = [[x for x in base.iter("{*}sp") if placeholder_of(x) is not None] for base in bases]

    def walk(parent: Element, group: Shape | None) -> Iterator[Shape]:
        for element in parent:
            if tag_of(element) == "AlternateContent" and len(element):
                yield from walk(element[0], group)
            elif tag_of(element) in _SHAPES:
                yield (shape := Shape(element, _inherited_by(element, offered), group))
                if shape.kind == "grpSp":
                    yield from walk(element, shape)

    return [shape for tree in root.iterfind("{*}cSld/{*}spTree") for shape in walk(tree, None)]


def placeholder_of(shape: Element) -> Element | None:
    """Return the `p:ph` that makes a shape a placeholder."""
    return shape.find("*/{*}nvPr/{*}ph")


def master_type(shape: Element) -> str | None:
    """Return the type of the master's placeholder that a placeholder comes from in the end."""
    placeholder = placeholder_of(shape)
    return None if placeholder is None else _MASTER_TYPES.get(placeholder.get("type", ""), "body")


def _inherited_by(shape: Element, offered: list[list[Element]]) -> tuple[Element, ...]:
    """Match a layout's placeholder by its index, and a master's by its type."""
    chain = [shape]
    if placeholder_of(shape) is None:
        return ()
    for candidates in offered:
        matches = [x for x in candidates if master_type(x) == master_type(chain[-1])]
        if candidates is not offered[-1]:
            matches = [x for x in candidates if _index_of(x) == _index_of(shape)] or matches
        chain += matches[:1]
    return tuple(chain[1:])


def _index_of(shape: Element) -> str | None:
    placeholder = placeholder_of(shape)
    return None if placeholder is None else placeholder.get("idx", "0")


def _box_in(transform: Element | None, corner_name: str, size_name: str) -> Box | None:
    if transform is None:
        return None
    corner, size = (transform.find(f"{{*}}{name}") for name in (corner_name, size_name))
    if corner is None or size is None:
        return None
    lengths = (corner.get("x"), corner.get("y"), size.get("cx"), size.get("cy"))
    return Box(*(points(each, EMU) for each in lengths))
