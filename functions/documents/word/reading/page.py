"""The size of a document's pages, and the indents and positions that put text outside them."""

from typing import NamedTuple

from functions.documents.drawing.geometry import TWIP, points
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, word_attribute
from functions.documents.paragraphs.visibility import Reason
from functions.documents.word.reading.styles import Properties, child

_LETTER_WIDTH, _LETTER_HEIGHT, _USUAL_MARGIN = 612, 792, 72
_OVERHANG = 72
"""How far text may start to the left of the page before whole words are lost."""


class Page(NamedTuple):
    """The largest of a document's pages in points, so that what is off it is off them all."""

    width: float
    height: float
    left_margin: float
    top_margin: float

    def paragraph_reason(self, paragraph: Properties) -> Reason | None:
        """Return why a paragraph with these properties is off the page."""
        left, right, first, hanging = (
            points(paragraph.value("ind", name) or paragraph.value("ind", strict), TWIP)
            for name, strict in (
                ("left", "start"),
                ("right", "end"),
                ("firstLine", "firstLine"),
                ("hanging", "hanging"),
            )
        )
        is_pulled_right = paragraph.value("jc") in ("right", "end") and -right > self.width / 2
        if is_pulled_right or self._is_outside(left + (-hanging or first)):
            return Reason("off the page", "it is indented so far", paragraph.style_that_sets("ind"))
        x, y = (points(paragraph.value("framePr", name), TWIP) for name in "xy")
        if self._is_placed_outside(x, y):
            return Reason(
                "off the page", "its frame is there", paragraph.style_that_sets("framePr")
            )
        return None

    def table_reason(self, table: Element | None) -> Reason | None:
        """Return why a table is off the page."""
        settings = child(table, "tblPr")
        indent = points(word_attribute(child(settings, "tblInd"), "w"), TWIP)
        position = child(settings, "tblpPr")
        x, y = (points(word_attribute(position, name), TWIP) for name in ("tblpX", "tblpY"))
        if self._is_outside(indent) or self._is_placed_outside(x, y):
            return Reason("off the page", "its table is there")
        return None

    def _is_outside(self, indent: float) -> bool:
        return not -_OVERHANG < self.left_margin + indent < self.width

    def _is_placed_outside(self, x: float, y: float) -> bool:
        return abs(x) >= self.width or abs(y) >= self.height


def page_of(package: Package) -> Page:
    """Return the largest page of any section."""
    root = package.xml(package.main)

    def largest(name: str, attribute: str, default: float) -> float:
        lengths = (word_attribute(each, attribute) for each in root.iter(f"{{*}}{name}"))
        return max((points(each, TWIP, default) for each in lengths), default=default)

    return Page(
        largest("pgSz", "w", _LETTER_WIDTH),
        largest("pgSz", "h", _LETTER_HEIGHT),
        largest("pgMar", "left", _USUAL_MARGIN),
        largest("pgMar", "top", _USUAL_MARGIN),
    )
