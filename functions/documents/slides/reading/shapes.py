"""Lists the shapes of a slide from back to front, with their places and what they inherit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from functions.documents.drawing.geometry import EMU, Box, points
from functions.documents.opc.xml import Element, is_true, tag_of

_SHAPES = ("sp", "pic", "graphicFrame", "cxnSp", "grpSp")
_DEGREE = 1 / 60_000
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
        return self.frame and self.on_slide(self.frame)

    @property
    def is_upright(self) -> bool:
        """Whether its edges are parallel to the slide's."""
        return self._degrees % 90 == 0 and (self.group is None or self.group.is_upright)

    def on_slide(self, area: Box) -> Box:
        """Return the bounds on the slide of a part of its `frame`."""
        if self.frame:
            area = area.turned(self._degrees, self.frame.centre)
        return self.group._from_inside(area) if self.group else area

    def _from_inside(self, area: Box) -> Box:
        """Return the bounds on the slide of an area that is given in this group's own units."""
        outer, inner = self.frame, _box_in(self._transform, "chOff", "chExt")
        if self._transform is None or outer is None or inner is None:
            return self.on_slide(area)
        across = outer.width / inner.width if inner.width else 1
        down = outer.height / inner.height if inner.height else 1
        is_mirrored, is_upside_down = (is_true(self._transform.get(x)) for x in ("flipH", "flipV"))
        left = inner.right - area.right if is_mirrored else area.left - inner.left
        top = inner.bottom - area.bottom if is_upside_down else area.top - inner.top
        size = area.width * across, area.height * down
        return self.on_slide(Box(outer.left + left * across, outer.top + top * down, *size))

    @cached_property
    def _transform(self) -> Element | None:
        for each in (self.element, *self.inherits):
            for path in ("{*}spPr/{*}xfrm", "{*}grpSpPr/{*}xfrm", "{*}xfrm"):
                if (found := each.find(path)) is not None:
                    return found
        return None

    @property
    def _degrees(self) -> float:
        return 0 if self._transform is None else round(points(self._transform.get("rot"), _DEGREE))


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
