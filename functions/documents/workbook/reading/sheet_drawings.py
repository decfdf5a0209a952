"""The shapes, pictures and charts on a sheet: which cells they cover, and which are hidden."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from functions.documents.drawing.colours import Palette, theme_colours, theme_of
from functions.documents.drawing.fills import Paint, Painter, colour_reason, fill_in, is_opaque
from functions.documents.drawing.picture_visibility import is_opaque_picture, picture_reason
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, is_true, tag_of
from functions.documents.paragraphs.reader import text_within
from functions.documents.paragraphs.visibility import Reason, size_reason
from functions.documents.workbook.areas import Area
from functions.documents.workbook.reading.anchors import placement_of
from functions.documents.workbook.reading.cell_styles import number_in
from functions.documents.workbook.reading.legibility import Concealment
from functions.documents.workbook.reading.sheet_layout import SheetLayout

_NOUNS = {"sp": "shape", "pic": "picture", "graphicFrame": "chart"}
_OUTLINE_ONLY = re.compile("^line|^arc$|Connector|[bB]rac|^frame$|^donut$")
_LEAST_SIZE = 3.0  # Points.


@dataclass(frozen=True, eq=False)
class Drawing:
    """A shape, a picture or a chart."""

    package: Package
    part: str
    element: Element
    is_tiny: bool
    cells: Area | None
    """Those that it lies over."""

    @property
    def noun(self) -> str:
        noun = _NOUNS[tag_of(self.element)]
        return "object" if noun == "chart" and self.element.find(".//{*}chart") is None else noun

    @property
    def name(self) -> str:
        return next((each.get("name", "") for each in self.element.iterfind("*/{*}cNvPr")), "")

    @cached_property
    def concealment(self) -> Concealment | None:
        """Why it cannot be seen, or else why some of its text cannot."""
        text = text_within(self.element).strip()
        if self._is_hidden:
            return Concealment("hidden", text)
        if self.is_tiny and (text or self.noun != "shape"):  # A thin shape without text is a rule.
            return Concealment("too tiny to see", text)
        if reason := picture_reason(self.element):
            return Concealment(f"{reason.state}, as {reason.detail}")
        judged = [(run, self._reason_for(run)) for run in self.element.iterfind(".//{*}r")]
        unread = [(run.findtext("{*}t") or "", reason) for run, reason in judged if reason]
        if words := "".join(text for text, _ in unread).strip():
            reason = unread[0][1]
            return Concealment(f"written in {reason.state} text, as {reason.detail}", words)
        return None

    @cached_property
    def is_opaque(self) -> bool:
        """Whether it hides the cells that it lies over."""
        if self._is_hidden:
            return False
        if self.element.find(".//{*}blipFill") is not None:
            return is_opaque_picture(self.package, self.part, self.element)
        if (chart := self.element.find(".//{*}chart")) is not None:
            target = self.package.target_of(self.part, chart)
            fill = fill_in(self.package.xml(target).find("{*}spPr")) if target else None
            return fill is None or is_opaque(self.package.view(_painter).paint(fill))
        forms = self.element.iterfind("{*}spPr/{*}prstGeom")
        is_outline = any(_OUTLINE_ONLY.search(each.get("prst", "")) for each in forms)
        return not is_outline and is_opaque(self._paint)

    @property
    def _is_hidden(self) -> bool:
        owners = (self.element, *self.element.iterancestors("{*}grpSp"))
        return any(is_true(x.get("hidden")) for each in owners for x in each.iterfind("*/{*}cNvPr"))

    @cached_property
    def _paint(self) -> Paint:
        painter = self.package.view(_painter)
        if (fill := fill_in(self.element.find("{*}spPr"))) is not None:
            return painter.paint(fill)
        return painter.referenced(self.element.find("{*}style/{*}fillRef"))

    def _reason_for(self, run: Element) -> Reason | None:
        painter, properties = self.package.view(_painter), run.find("{*}rPr")
        hundredths = None if properties is None else properties.get("sz")
        if hundredths and (reason := size_reason(number_in(hundredths) / 100)):
            return reason
        if (fill := fill_in(properties)) is not None:
            ink = painter.paint(fill)
        else:
            colour = painter.palette.colour_in(self.element.find("{*}style/{*}fontRef"))
            ink = (colour,) if colour else None
        return colour_reason(ink, self._paint if is_opaque(self._paint) else None)


def drawings_on(package: Package, sheet_part: str, layout: SheetLayout) -> Iterator[Drawing]:
    """Yield each shape, picture and chart on a sheet, including those inside groups."""
    for part in package.related(sheet_part, "drawing"):
        anchors = ("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")
        for anchor in package.xml(part).iter(*anchors):
            for element in anchor.iter(*(f"{{*}}{tag}" for tag in _NOUNS)):
                if not _is_stand_in(element):
                    place = placement_of(element, anchor, layout)
                    is_tiny = min(place.width, place.height) < _LEAST_SIZE
                    yield Drawing(package, part, element, is_tiny, place.cells)


def _painter(package: Package) -> Painter:
    theme = theme_of(package, package.main)
    return Painter(theme, Palette(theme_colours(theme)))


def _is_stand_in(element: Element) -> bool:
    """Return whether a shape is only there in place of a control, or for older programs."""
    is_for_control = element.find("*/{*}cNvPr/{*}extLst/*/{*}compatExt") is not None
    return is_for_control or ancestor_of(element, "Fallback") is not None
