"""Works out which parts of a slide a shape and its text take up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from functions.documents.drawing.fills import NO_PAINT, fill_in
from functions.documents.drawing.geometry import Box, bounds_of
from functions.documents.opc.xml import tag_of
from functions.documents.slides.reading.paragraph_formats import FormattedParagraph
from functions.documents.slides.reading.scene import Scene
from functions.documents.slides.reading.shapes import Shape
from functions.documents.slides.reading.text_areas import Flow, ShapeText
from functions.documents.slides.reading.wrapping import AS_IT_IS, Trial

TOLERANCE = 2
"""How many points something may be out of place without anyone noticing."""

_CHART_MARGIN = 6
_MOST_GROWTH = 2
"""How many times its height a box that grows with its text may need, if nobody sees its edges."""


@dataclass(frozen=True, eq=False)
class Footprint:
    """A shape as it is drawn."""

    shape: Shape
    frame: Box
    """Its bounds, before any text or rows run out of them."""
    lines: Sequence[Box] = ()
    paragraphs: Sequence[FormattedParagraph] = ()
    table: Box | None = None
    """The bounds of a table whose rows have grown to hold their text."""
    row_count: int = 0
    overflow: tuple[float, str] = (0, "")
    """How far its text runs out of its box, and at which edge."""
    split_word: str = ""

    @property
    def box(self) -> Box:
        return self.table or self.frame

    @property
    def content(self) -> Sequence[Box]:
        """What must stay clear of other things: all of a table, or else the lines of text."""
        return [self.table] if self.table else self.lines

    @property
    def missing_fonts(self) -> dict[str, str]:
        """The name of each of its fonts that is not installed, and the one measured instead."""
        fonts = (font for each in self.paragraphs if each.text.strip() for font in each.fonts)
        return {each.name: each.stand_in for each in fonts if each.stand_in}

    @cached_property
    def content_bounds(self) -> Box | None:
        return bounds_of(self.content)


def footprint_of(scene: Scene, shape: Shape, trial: Trial = AS_IT_IS) -> Footprint:
    """Return a shape's footprint, with its text as it is or as a trial alters it."""
    frame = _frame_of(scene, shape)
    if table := scene.table_of(shape):
        box, lines, word = table.layout(trial)
        return Footprint(
            shape, frame, lines, table.paragraphs, box, table.row_count, split_word=word
        )
    text = scene.text_of(shape)
    flow = text.flow(trial)
    lines = [piece for each in flow.stretches for piece in text.on_slide(each.box)]
    overflow = _overflow(scene, text, flow)
    return Footprint(
        shape, frame, lines, text.body.paragraphs, overflow=overflow, split_word=flow.split_word
    )


def has_visible_edges(scene: Scene, shape: Shape) -> bool:
    """Return whether a shape has a fill or a border."""
    if scene.paint_of(shape) != NO_PAINT:
        return True
    for line in shape.inherited("{*}spPr/{*}ln"):
        if (fill := fill_in(line)) is not None:
            return tag_of(fill) != "noFill"
    return any(each.get("idx") != "0" for each in shape.inherited("{*}style/{*}lnRef"))


def _frame_of(scene: Scene, shape: Shape) -> Box:
    """Return a shape's bounds, without the blank margins of a chart or a diagram."""
    box = shape.box or Box(0, 0, 0, 0)
    if shape.noun == "chart":
        return box.inset(*[_CHART_MARGIN] * 4)
    drawn = bounds_of([each.box for each in scene.diagram_shapes(shape) if each.box])
    return drawn.moved(box.left, box.top) if drawn else box


def _overflow(scene: Scene, text: ShapeText, flow: Flow) -> tuple[float, str]:
    """Return how far letters lie outside their box. Letters in its margins harm nothing."""
    bounds = bounds_of([each.box for each in flow.stretches])
    if bounds is None or bounds.overhang(text.frame)[0] <= TOLERANCE:
        return 0, ""
    if has_visible_edges(scene, text.shape):
        return bounds.overhang(text.frame)
    height = text.frame.width if text.is_on_its_side else text.frame.height
    if text.styles.autofit == "spAutoFit":
        is_outgrown = flow.line_count > _MOST_GROWTH and flow.height > _MOST_GROWTH * height
        return bounds.overhang(text.frame) if is_outgrown else (0, "")
    # One line looks the same in a box that is too low for it.
    if flow.line_count == 1 and text.body.is_wrapped:
        return 0, ""
    return bounds.overhang(text.frame)
