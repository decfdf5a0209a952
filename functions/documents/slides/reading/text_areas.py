"""Works out where on a slide a shape's text lies, which may be a small part of it or outside it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from functions.documents.drawing.geometry import EMU, Box, bounds_of, points
from functions.documents.opc.xml import Element, is_true
from functions.documents.slides.reading.outlines import text_rectangle
from functions.documents.slides.reading.paragraph_formats import FormattedParagraph
from functions.documents.slides.reading.shapes import DEGREE, Shape
from functions.documents.slides.reading.text_styles import TextStyles, first_child, first_value
from functions.documents.slides.reading.wrapping import AS_IT_IS, Line, Trial, lines_of

USUAL_INSETS = (7.2, 3.6, 7.2, 3.6)
"""Left, top, right and bottom, in a shape and in a cell."""
TURNS = {"horz": 0, "vert": 90, "eaVert": 90, "vert270": 270}
"""How many degrees each direction turns text. Stacked letters are not measured."""

_SPACE_BEFORE: dict[str | None, float] = {"ctr": 0.5, "r": 1, "b": 1}
"""How much of the spare room comes before text with each alignment."""
_BASELINE = 0.8
"""As a share of the line's height. Ascent and descent are shares of the font's size."""
_ASCENT, _DESCENT = 0.7, 0.15
_MOST_COLUMNS = 16


class Stretch(NamedTuple):
    """The area that the letters of a line take, or of a part of it between tabs."""

    box: Box
    paragraph: Element


class Flow(NamedTuple):
    """Paragraphs that are set in a room, before the text is turned."""

    stretches: list[Stretch]
    height: float
    line_count: int
    split_word: str
    """The first word that is too long for a line."""


@dataclass(frozen=True)
class TextBody:
    """The paragraphs of a shape or a cell, and how they are placed in it."""

    paragraphs: list[FormattedParagraph]
    anchor: str | None
    is_wrapped: bool = True
    columns: int = 1
    column_gap: float = 0

    def flow(self, room: Box, trial: Trial) -> Flow:
        """Set the paragraphs in a room. What does not fit lies outside it."""
        width = (room.width + self.column_gap) / self.columns - self.column_gap
        limit = width if self.is_wrapped else math.inf
        lines = list(_spaced_lines(self.paragraphs[: trial.kept], limit, trial))
        # Text that is too long for all the columns is shared out among them.
        even_share = sum(each.gap + each.pitch for each in lines) / self.columns
        stretches, column, bottom, height = [], 0, 0.0, 0.0
        for line, paragraph, gap, pitch in lines:
            bottom += gap
            is_full = bottom + pitch > max(room.height, even_share + pitch / 2)
            if is_full and bottom and column + 1 < self.columns:
                column, bottom = column + 1, 0
            corner = column * (width + self.column_gap), bottom + _BASELINE * pitch
            boxes = _boxes_of(line, paragraph, width)
            stretches += [Stretch(each.moved(*corner), paragraph.element) for each in boxes]
            bottom += pitch
            height = max(height, bottom)
        top = room.top + _SPACE_BEFORE.get(self.anchor, 0) * (room.height - height)
        stretches = [Stretch(box.moved(room.left, top), each) for box, each in stretches]
        words = (each.line.split_word for each in lines)
        return Flow(stretches, height, len(lines), next(filter(None, words), ""))


class _SpacedLine(NamedTuple):
    line: Line
    paragraph: FormattedParagraph
    gap: float
    """The space between paragraphs that is above it."""
    pitch: float


def _spaced_lines(
    paragraphs: list[FormattedParagraph], width: float, trial: Trial
) -> Iterator[_SpacedLine]:
    """Yield the lines of some paragraphs. There is no space above the first or below the last."""
    space_after = None
    for paragraph in paragraphs:
        lines = lines_of(paragraph, width, trial)
        gap = 0 if space_after is None else space_after + paragraph.space_before.at(lines[0].size)
        for line in lines:
            yield _SpacedLine(line, paragraph, gap, paragraph.line_spacing.at(line.size))
            gap = 0
        space_after = paragraph.space_after.at(lines[-1].size)


def _boxes_of(line: Line, paragraph: FormattedParagraph, room: float) -> list[Box]:
    """Return the areas of a line's letters, from the left of the room and from the baseline."""
    if not line.stretches:
        return []
    spare = room - paragraph.end_margin - line.stretches[-1][1]
    before = _SPACE_BEFORE.get(paragraph.alignment, 0)
    if paragraph.is_right_to_left:
        lefts = [room - end - (1 - before) * spare for _, end in line.stretches]
    else:
        lefts = [start + before * spare for start, _ in line.stretches]
    return [
        Box(left, -_ASCENT * line.size, end - start, (_ASCENT + _DESCENT) * line.size)
        for left, (start, end) in zip(lefts, line.stretches, strict=True)
    ]


class ShapeText:
    """The text of a shape. Its boxes are in points on the slide, before the shape is turned."""

    def __init__(self, shape: Shape, styles: TextStyles) -> None:
        self.shape = shape
        self.styles = styles
        self._properties = list(shape.inherited("{*}txBody/{*}bodyPr"))
        frame, degrees = shape.placement or (Box(0, 0, 0, 0), 0.0)
        is_kept_upright = is_true(self._value("upright"))
        self.frame = shape.box if is_kept_upright and shape.box else frame
        self._degrees: float = 0 if is_kept_upright else degrees

    @cached_property
    def body(self) -> TextBody:
        """Its paragraphs. There are none if its text cannot be measured, as curved text cannot."""
        warp = first_child(self._properties, "prstTxWarp")
        is_straight = warp is None or warp.get("prst") == "textNoShape"
        is_measurable = is_straight and self.shape.placement and self._direction in TURNS
        elements = self.shape.element.findall("{*}txBody/{*}p") if is_measurable else []
        return TextBody(
            [FormattedParagraph(each, self.styles) for each in elements],
            self._value("anchor"),
            is_wrapped=self._value("wrap") != "none",
            columns=min(max(int(points(self._value("numCol"), 1)), 1), _MOST_COLUMNS),
            column_gap=points(self._value("spcCol"), EMU),
        )

    @cached_property
    def room(self) -> Box:
        """The area that is meant for text, before the text is turned within the shape."""
        names = ("lIns", "tIns", "rIns", "bIns")
        insets = (points(self._value(x), EMU, y) for x, y in zip(names, USUAL_INSETS, strict=True))
        room = text_rectangle(self.shape, self.frame).inset(*insets)
        return room.resized(room.height, room.width) if self.is_on_its_side else room

    @property
    def is_on_its_side(self) -> bool:
        """Whether the lines run up or down the shape."""
        return round(self._turn / 90) % 2 == 1

    def flow(self, trial: Trial = AS_IT_IS) -> Flow:
        """Return the lines in the shape's frame."""
        return self._flow if trial == AS_IT_IS else self._flowed(trial)

    def on_slide(self, area: Box) -> list[Box]:
        """Return upright boxes that lie where an area of the frame does once that is turned."""
        centre = self.frame.centre
        if self._degrees % 90 == 0:
            return [area.turned(self._degrees, centre)]
        squares = area.squares()
        return [x.turned(self._degrees, centre).resized(x.width, x.height) for x in squares]

    @cached_property
    def areas(self) -> dict[Element, Box]:
        """The bounds on the slide of each paragraph that has text."""
        boxes: dict[Element, list[Box]] = {}
        for box, paragraph in self._flow.stretches:
            boxes.setdefault(paragraph, []).extend(self.on_slide(box))
        return {each: bounds for each in boxes if (bounds := bounds_of(boxes[each]))}

    @cached_property
    def area(self) -> Box | None:
        """The bounds on the slide of all its text or, if that is not measured, of the shape."""
        return bounds_of(self.areas.values()) or self.shape.box

    @cached_property
    def _flow(self) -> Flow:
        return self._flowed(AS_IT_IS)

    def _flowed(self, trial: Trial) -> Flow:
        flow, turn, centre = self.body.flow(self.room, trial), self._turn, self.room.centre
        stretches = [Stretch(box.turned(turn, centre), each) for box, each in flow.stretches]
        return flow._replace(stretches=stretches)

    @cached_property
    def _turn(self) -> float:
        return TURNS.get(self._direction, 0) + round(points(self._value("rot"), DEGREE))

    @property
    def _direction(self) -> str:
        return self._value("vert") or "horz"

    def _value(self, name: str) -> str | None:
        return first_value(self._properties, name)
