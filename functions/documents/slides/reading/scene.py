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
from functions.documents.slides.reading.outlines import filled_area
from functions.documents.slides.reading.shapes import Shape, placeholder_of, shapes_in
from functions.documents.slides.reading.table_areas import TableText
from functions.documents.slides.reading.tables import bold_cells, table_styles
from functions.documents.slides.reading.text_areas import ShapeText
from functions.documents.slides.reading.text_styles import TextStyles

_USUAL_WIDTH, _USUAL_HEIGHT = 720, 540
_NEARLY_ALL = 0.9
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
        self._texts: dict[Shape, ShapeText] = {}
        self._tables: dict[Shape, TableText] = {}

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

    def text_of(self, shape: Shape) -> ShapeText:
        """Return the formats of a shape's text, and where it lies."""
        if shape not in self._texts:
            presentation = self._package.xml(self._package.main)
            styles = TextStyles(shape, self.roots[-1], presentation, self.painter.theme)
            self._texts[shape] = ShapeText(shape, styles)
        return self._texts[shape]

    def table_of(self, shape: Shape) -> TableText | None:
        """Return the text of the table that a shape is, if it is one."""
        table = shape.element.find("{*}graphic/{*}graphicData/{*}tbl")
        if table is not None and shape.box and shape not in self._tables:
            bold = bold_cells(table, self._package.view(table_styles))
            self._tables[shape] = TableText(table, shape.box, self.text_of(shape).styles, bold)
        return self._tables.get(shape)

    def diagram_shapes(self, shape: Shape) -> list[Shape]:
        """Return the shapes that were saved for a SmartArt diagram, placed from its corner."""
        ids = shape.element.find("{*}graphic/{*}graphicData/{*}relIds")
        if ids is None:
            return []
        package = self._package
        targets = {each.id: each.target for each in package.relationships(self._part_of(shape))}
        data = targets.get(ids.get(package.relationship_attribute("dm"), ""), "")
        link = package.xml(data).find(".//{*}dataModelExt") if data in package else None
        drawing = "" if link is None else targets.get(link.get("relId", ""), "")
        elements = package.xml(drawing).iterfind("{*}spTree/{*}sp") if drawing in package else ()
        return [Shape(each, (), None) for each in elements]

    def owns(self, shape: Shape) -> bool:
        """Return whether a shape is the part's own, and not its layout's or its master's."""
        return self._part_of(shape) == self.parts[0]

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
            for other in reversed(self.drawn[:position]):
                if other.box and area.share_in(other.box) > 0:
                    paint = self.paint_of(other)
                    is_under_all = area.share_in(filled_area(other)) >= _NEARLY_ALL
                    yield paint if is_under_all or paint is None else (*paint, *NO_PAINT)
            yield self._background

        return flattened(layers())

    def cover_of(self, shape: Shape, area: Box, share: float = _NEARLY_ALL) -> Shape | None:
        """Return an opaque shape in front of this one that hides that share of an area."""
        if self.is_animated(shape):
            return None
        for other in self.drawn[self._positions[shape] + 1 :][-_MOST_NEIGHBOURS:]:
            is_over_it = other.box and area.share_in(other.box) >= share
            if is_over_it and area.share_in(filled_area(other)) >= share and self.is_opaque(other):
                return other
        return None

    def has_motion_path(self, shape: Shape) -> bool:
        """Return whether an animation moves a shape, which may bring it onto the slide."""
        return shape.attribute("id") in self._moving_ids

    def is_opaque(self, shape: Shape) -> bool:
        """Return whether a shape hides what is behind it throughout the show."""
        if shape not in self._opaque:
            is_picture = shape.kind == "pic" or shape.element.find("*/{*}blipFill") is not None
            if shape.is_hidden or self.is_animated(shape):
                self._opaque[shape] = False
            elif is_picture:
                self._opaque[shape] = is_opaque_picture(
                    self._package, self._part_of(shape), shape.element
                )
            else:
                self._opaque[shape] = is_opaque(self.paint_of(shape))
        return self._opaque[shape]

    def _part_of(self, shape: Shape) -> str:
        return self.parts[self.roots.index(shape.element.getroottree().getroot())]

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
    def drawn(self) -> list[Shape]:
        """Every shape that is drawn, from back to front."""
        drawn = self.shapes
        for root, base in zip(self.roots, self.roots[1:], strict=False):
            if not is_true(root.get("showMasterSp", "1")):
                break
            drawn = [x for x in shapes_in(base, []) if placeholder_of(x.element) is None] + drawn
        return drawn

    @cached_property
    def _positions(self) -> dict[Shape, int]:
        return {shape: position for position, shape in enumerate(self.drawn)}

    @cached_property
    def _animated_ids(self) -> set[str | None]:
        return {each.get("spid") for each in self.roots[0].iter("{*}spTgt")}

    @cached_property
    def _moving_ids(self) -> set[str | None]:
        targets = self.roots[0].iterfind("{*}timing//{*}animMotion//{*}spTgt")
        return {each.get("spid") for each in targets}

    def is_animated(self, shape: Shape) -> bool:
        """Return whether a shape may come, go or move during the show."""
        if shape.attribute("id") in self._animated_ids and self.owns(shape):
            return True
        return shape.group is not None and self.is_animated(shape.group)


def scene_of(package: Package, part: str) -> Scene:
    """Return a part's scene. A plan's diff and its check share it, and so measure text once."""
    scenes = package.view(_scenes)
    if part not in scenes:
        scenes[part] = Scene(package, part)
    return scenes[part]


def _scenes(_: Package) -> dict[str, Scene]:
    return {}


def is_empty_placeholder(shape: Shape) -> bool:
    """Return whether a shape is a placeholder that is still to be filled, which no show draws."""
    if shape.kind != "sp" or placeholder_of(shape.element) is None:
        return False
    return not any(each.text for each in shape.element.iter("{*}t"))
