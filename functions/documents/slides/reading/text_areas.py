"""Estimates where on a slide a shape's text lies, which may be a small part of it or outside it."""

import math

from functions.documents.drawing.geometry import EMU, Box, points
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.slides.reading.shapes import Shape
from functions.documents.slides.reading.text_styles import TextStyles, first_value

_LETTER_WIDTH = 0.42
"""As a share of the font's size. Most fonts are wider, so text fills the area estimated for it."""
_INSETS = {"lIns": 7.2, "tIns": 3.6, "rIns": 7.2, "bIns": 3.6}
_SPACE_BEFORE: dict[str | None, float] = {"ctr": 0.5, "r": 1, "b": 1}
"""How much of the spare room comes before text with each alignment."""


def text_areas(shape: Shape, styles: TextStyles) -> dict[Element, Box]:
    """Return the area of each paragraph with text. Text in columns or on its side gets none."""
    bodies = list(shape.inherited("{*}txBody/{*}bodyPr"))
    is_across = first_value(bodies, "vert") in (None, "horz")
    is_one_column = first_value(bodies, "numCol") in (None, "1")
    # A group stretches its members, but not their letters.
    if shape.frame is None or shape.group or not is_across or not is_one_column:
        return {}
    left, top, right, bottom = (
        points(first_value(bodies, name), EMU, usual) for name, usual in _INSETS.items()
    )
    frame = shape.frame
    room = max(frame.width - left - right, 1)
    is_wrapped = first_value(bodies, "wrap") != "none"
    areas, height = {}, 0.0
    for paragraph in shape.element.iterfind("{*}txBody/{*}p"):
        areas[paragraph] = _area_of(paragraph, styles, room, is_wrapped)._replace(top=height)
        height += areas[paragraph].height
    spare = frame.height - top - bottom - height
    start = frame.top + top + _SPACE_BEFORE.get(first_value(bodies, "anchor"), 0) * spare
    return {
        paragraph: shape.on_slide(area.moved(frame.left + left, start))
        for paragraph, area in areas.items()
        if area.width
    }


def _area_of(paragraph: Element, styles: TextStyles, room: float, is_wrapped: bool) -> Box:
    """Return a paragraph's area if it were the first, from the corner of the room for text."""
    runs = paragraph.findall("*/{*}rPr") or paragraph.findall("{*}endParaRPr")
    size = styles.size(styles.of_run(runs[0] if runs else None, paragraph))
    lengths = [len(line) * size * _LETTER_WIDTH for line in text_of(paragraph).split("\n")]
    width, lines = max(lengths), len(lengths)
    if is_wrapped:
        width, lines = min(width, room), sum(max(math.ceil(x / room), 1) for x in lengths)
    properties = styles.of_paragraph(paragraph)
    indent = points(first_value(properties, "marL"), EMU)
    share = _SPACE_BEFORE.get(first_value(properties, "algn"), 0)
    return Box(indent + share * (room - indent - width), 0, width, lines * size)
