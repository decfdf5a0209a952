"""A slide as it is drawn: its background, the shapes of its master and layout, and then its own."""

from collections.abc import Iterator
from functools import cached_property

from functions.documents.drawing.colours import Palette, theme_colours, theme_of
from functions.documents.drawing.fills import (
    NO_PAINT,
    Paint,
    Painter,
    fill_in,
    flattened,
    is_opaque,
)
from functions.documents.drawing.geometry import EMU, Box, points
from functions.documents.drawing.picture_visibility import is_opaque_picture
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true, tag_of
from functions.documents.slides.reading.shapes import Shape, placeholder_of, shapes_in

_USUAL_WIDTH, _USUAL_HEIGHT = 720, 540
_NEARLY_ALL = 0.9
_FILLED_SHARE = {"rect": 1, "flowChartProcess": 1, "roundRect": 0.95, "ellipse": 0.7}
"""How much of its width and height an outline is sure to fill."""
_MOST_NEIGHBOURS = 500
"""How many shapes in front of one, or behind it, are looked at. A map may have thousands."""


class Scene:
    """What is drawn for a slide, a layout or a master."""

    def __init__(self, package: Package, part: str) -> None:
        self._package = package
        self.parts = [part]
        """The part, and then those that it is based on. The master comes last."""
        if tag_of(package.xml(part)) == "sld":
            self.parts += package.related(part, "slideLayout")[:1]
        self.parts += package.related(self.parts[-1], "slideMaster")[:1]
        self.roots = [package.xml(each) for each in self.parts]
        self.shapes = shapes_in(self.roots[0], self.roots[1:])
        self._paints: dict[Shape, Paint] = {}
        self._opaque: dict[Shape, bool] = {}

    @cached_property
    def bounds(self) -> Box:
        """The edges of the slide."""
        size = self._package.xml(self._package.main).find("{*}sldSz")
        width, height = (None, None) if size is None else (size.get("cx"), size.get("cy"))
        return Box(0, 0, points(width, EMU, _USUAL_WIDTH), points(height, EMU, _USUAL_HEIGHT))

    @cached_property
    def painter(self) -> Painter:
        themes = [x for part in self.parts for x in self._package.related(part, "themeOverride")]
        theme = theme_of(self._package, self.parts[-1])
        colours = theme_colours(theme)
        if themes:
            colours |= theme_colours(self._package.xml(themes[0]))
        paths = ("{*}clrMapOvr/{*}overrideClrMapping", "{*}clrMap")
        maps = (each for root in self.roots for path in paths for each in root.iterfind(path))
        return Painter(theme, Palette(colours, next((dict(x.items()) for x in maps), {})))

    def paint_of(self, shape: Shape) -> Paint:
        """Return what a shape is filled with."""
        if shape not in self._paints:
            self._paints[shape] = self._read_paint(shape)
        return self._paints[shape]

    def behind(self, shape: Shape, area: Box | None, own: list[Paint]) -> Paint:
        """Return what an area of a shape is seen against, with the shape's `own` paints on top."""

        def layers() -> Iterator[Paint]:
            yield from own
            position = self._positions[shape]
            if area is None or position > _MOST_NEIGHBOURS:
                yield None
                return
            for other in reversed(self._drawn[:position]):
                if other.box and area.share_in(other.box) > 0:
                    paint = self.paint_of(other)
                    is_under_all = area.share_in(_filled_area(other)) >= _NEARLY_ALL
                    yield paint if is_under_all or paint is None else (*paint, *NO_PAINT)
            yield self._background

        return flattened(layers())

    def cover_of(self, shape: Shape, area: Box, share: float = _NEARLY_ALL) -> Shape | None:
        """Return an opaque shape in front of this one that hides that share of an area."""
        if self._is_animated(shape):
            return None
        for other in self._drawn[self._positions[shape] + 1 :][-_MOST_NEIGHBOURS:]:
            is_over_it = other.box and area.share_in(other.box) >= share
            if is_over_it and area.share_in(_filled_area(other)) >= share and self._hides(other):
                return other
        return None

    def has_motion_path(self, shape: Shape) -> bool:
        """Return whether an animation moves a shape, which may bring it onto the slide."""
        return shape.attribute("id") in self._moving_ids

    def _hides(self, shape: Shape) -> bool:
        if shape not in self._opaque:
            is_picture = shape.kind == "pic" or shape.element.find("*/{*}blipFill") is not None
            if shape.is_hidden or self._is_animated(shape):
                self._opaque[shape] = False
            elif is_picture:
                self._opaque[shape] = is_opaque_picture(self._package, self.parts[0], shape.element)
            else:
                self._opaque[shape] = is_opaque(self.paint_of(shape))
        return self._opaque[shape]

    def _read_paint(self, shape: Shape) -> Paint:
        if shape.is_hidden or shape.kind in ("grpSp", "cxnSp") or is_empty_placeholder(shape):
            return NO_PAINT
        if shape.kind != "sp":
            return None
        if is_true(shape.element.get("useBgFill")):
            return self._background
        for each in (shape.element, *shape.inherits):
            if (fill := fill_in(each.find("{*}spPr"))) is not None:
                return self._of_fill(fill, shape.group)
            if (reference := each.find("{*}style/{*}fillRef")) is not None:
                return self.painter.referenced(reference)
        return NO_PAINT

    def _of_fill(self, fill: Element | None, group: Shape | None) -> Paint:
        while group and fill is not None and tag_of(fill) == "grpFill":
            fill, group = fill_in(group.element.find("{*}grpSpPr")), group.group
        return NO_PAINT if fill is None else self.painter.paint(fill)

    @cached_property
    def _background(self) -> Paint:
        for root in self.roots:
            if (fill := fill_in(root.find("{*}cSld/{*}bg/{*}bgPr"))) is not None:
                return self.painter.paint(fill)
            if (reference := root.find("{*}cSld/{*}bg/{*}bgRef")) is not None:
                return self.painter.referenced(reference)
        colour = self.painter.palette.named("bg1")
        return (colour,) if colour else NO_PAINT

    @cached_property
    def _drawn(self) -> list[Shape]:
        """Every shape that is drawn, from back to front."""
        drawn = self.shapes
        for root, base in zip(self.roots, self.roots[1:], strict=False):
            if not is_true(root.get("showMasterSp", "1")):
                break
            drawn = [x for x in shapes_in(base, []) if placeholder_of(x.element) is None] + drawn
        return drawn

    @cached_property
    def _positions(self) -> dict[Shape, int]:
        return {shape: position for position, shape in enumerate(self._drawn)}

    @cached_property
    def _animated_ids(self) -> set[str | None]:
        return {each.get("spid") for each in self.roots[0].iter("{*}spTgt")}

    @cached_property
    def _moving_ids(self) -> set[str | None]:
        targets = self.roots[0].iterfind("{*}timing//{*}animMotion//{*}spTgt")
        return {each.get("spid") for each in targets}

    def _is_animated(self, shape: Shape) -> bool:
        """Return whether a shape may come, go or move during the show."""
        if shape.attribute("id") in self._animated_ids:
            return True
        return shape.group is not None and self._is_animated(shape.group)


def is_empty_placeholder(shape: Shape) -> bool:
    """Return whether a shape is a placeholder that is still to be filled, which no show draws."""
    if shape.kind != "sp" or placeholder_of(shape.element) is None:
        return False
    return not any(each.text for each in shape.element.iter("{*}t"))


def _filled_area(shape: Shape) -> Box:
    """Return a box that a shape's outline is sure to contain. It may be empty."""
    box = shape.box or Box(0, 0, 0, 0)
    outlines = (x for x in shape.inherited("{*}spPr/*") if tag_of(x) in ("prstGeom", "custGeom"))
    outline = next((each.get("prst", "custom") for each in outlines), "rect")
    share = _FILLED_SHARE.get(outline, 0) if shape.is_upright else 0
    return box.resized(box.width * share, box.height * share)
