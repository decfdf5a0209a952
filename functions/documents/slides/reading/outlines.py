"""Knows which part of a shape its outline fills, and which part it leaves for text."""

from functions.documents.drawing.colours import fraction
from functions.documents.drawing.geometry import Box
from functions.documents.slides.reading.shapes import Shape

_FILLED_SHARE = {"rect": 1, "flowChartProcess": 1, "roundRect": 0.95, "ellipse": 0.7}
"""How much of its width and height an outline is sure to fill."""
_TEXT_SHARE = {"ellipse": 0.707, "diamond": 0.5, "flowChartDecision": 0.5}
_INSET_PER_RADIUS = 0.293


def filled_area(shape: Shape) -> Box:
    """Return a box that a shape's outline is sure to contain. It may be empty."""
    box = shape.box or Box(0, 0, 0, 0)
    share = _FILLED_SHARE.get(_name_of(shape), 0) if shape.is_upright else 0
    return box.resized(box.width * share, box.height * share)


def text_rectangle(shape: Shape, frame: Box) -> Box:
    """Return the part of a frame that is for text. With a rare outline, that is all of it."""
    name, side = _name_of(shape), min(frame.width, frame.height)
    if name == "roundRect":
        inset = side * _adjustment(shape, 1 / 6) * _INSET_PER_RADIUS
        return frame.inset(inset, inset, inset, inset)
    if name == "chevron":
        tip = side * _adjustment(shape, 0.5)
        return frame.inset(tip, 0, tip, 0) if frame.width > 2 * tip else frame
    if name == "homePlate":
        return frame.inset(0, 0, side * _adjustment(shape, 0.5) / 2, 0)
    share = _TEXT_SHARE.get(name, 1)
    return frame.resized(frame.width * share, frame.height * share)


def _name_of(shape: Shape) -> str:
    return "rect" if shape.outline is None else shape.outline.get("prst", "custom")


def _adjustment(shape: Shape, usual: float) -> float:
    """Return where the handle of an outline is, as a share of the shape's shorter side."""
    guide = None if shape.outline is None else shape.outline.find("{*}avLst/{*}gd")
    return usual if guide is None else fraction(guide.get("fmla", "").removeprefix("val "), usual)
