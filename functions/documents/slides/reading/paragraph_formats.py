"""Reads all that decides how much room a paragraph takes: its characters, indents and spacing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.drawing.colours import fraction
from functions.documents.drawing.geometry import EMU, points
from functions.documents.fonts.metrics import Font, font_named
from functions.documents.opc.xml import Element, is_true, tag_of
from functions.documents.paragraphs.paragraph import pieces_of
from functions.documents.paragraphs.reader import run_properties
from functions.documents.slides.reading.text_styles import (
    HUNDREDTH,
    TextStyles,
    first_child,
    first_value,
    letter_spacing,
)

_EAST_ASIAN = "\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_COMPLEX = "\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefe"
_SCRIPTS = re.compile(
    f"(?P<ea>[{_EAST_ASIAN}]+)|(?P<cs>[{_COMPLEX}]+)|(?P<latin>[^{_EAST_ASIAN}{_COMPLEX}]+)"
)
_SINGLE_SPACING = 1.2
"""PowerPoint's lines are this many times the font's size apart, in any font."""
_SUPERSCRIPT_SIZE = 2 / 3
_SMALL_CAPITAL_SIZE = 0.8
_BULLET_WIDTH = 0.5
_USUAL_TAB = 72


class Spacing(NamedTuple):
    """A distance between lines or paragraphs, which is given in lines or in points."""

    lines: float = 0
    points: float = 0

    def at(self, size: float) -> float:
        """Return the distance in points, for text of this size."""
        return self.lines * size * _SINGLE_SPACING + self.points


class FormattedParagraph:
    """A paragraph with the format that it inherits. All lengths are in points."""

    def __init__(self, element: Element, styles: TextStyles, is_bold: bool = False) -> None:
        """`is_bold` says whether a table's style makes the text bold."""
        self.element = element
        self._styles = styles
        self._is_bold = is_bold
        self.text = ""
        self.sizes: list[float] = []
        """The font size of each character. `widths` and `doubts` are for each character too."""
        self.widths: list[float] = []
        self.doubts: list[float] = []
        self.fonts: dict[Font, None] = {}
        for node, text in pieces_of(element):
            own = node.find("{*}rPr") if tag_of(node) == "br" else run_properties(node)
            self._add(text, styles.of_run(own, element))
        self.end_size = self._end_size()
        """The font size of its last line, if that is empty."""

        self._properties = properties = styles.of_paragraph(element)
        self.alignment = first_value(properties, "algn") or "l"
        self.is_right_to_left = is_true(first_value(properties, "rtl"))
        self.margin = points(first_value(properties, "marL"), EMU)
        self.end_margin = points(first_value(properties, "marR"), EMU)
        self.first_indent = self._first_indent()
        self.space_before = self._spacing("spcBef", Spacing())
        self.space_after = self._spacing("spcAft", Spacing())
        lines, exact = self._spacing("lnSpc", Spacing(lines=1))
        self.line_spacing = Spacing(max(lines - styles.spacing_reduction, 0), exact)

    def tab_after(self, position: float) -> float:
        """Return where the text goes on after a tab, or the earliest place where it may."""
        stops = first_child(self._properties, "tabLst")
        for stop in () if stops is None else stops:
            if (place := points(stop.get("pos"), EMU)) > position:
                return place if stop.get("algn", "l") == "l" else position
        if position < self.margin:
            return self.margin
        step = points(first_value(self._properties, "defTabSz"), EMU) or _USUAL_TAB
        return (position // step + 1) * step

    def _add(self, text: str, run: list[Element]) -> None:
        size, spacing = self._styles.size(run), letter_spacing(run)
        drawn_size = size * (_SUPERSCRIPT_SIZE if fraction(first_value(run, "baseline")) else 1)
        for drawn, share in _as_drawn(text, first_value(run, "cap")):
            em = drawn_size * share
            for match in _SCRIPTS.finditer(drawn):
                font = self._font(run, str(match.lastgroup))
                advances = font.advances(match[0])
                self.widths += [max(width * em + spacing, 0) for width, _ in advances]
                self.doubts += [width * em * doubt for width, doubt in advances]
                self.fonts[font] = None
        self.text += text
        self.sizes += [size] * len(text)

    def _font(self, run: list[Element], script: str) -> Font:
        bold = first_value(run, "b")
        is_bold = self._is_bold if bold is None else is_true(bold)
        name = self._styles.typeface(run, script)
        return font_named(name, is_bold, is_true(first_value(run, "i")))

    def _end_size(self) -> float:
        if self.text and not self.text.endswith("\n"):
            return self.sizes[-1]
        own = self.element.findall("{*}endParaRPr") or self.element.findall("*/{*}rPr")
        return self._styles.size(self._styles.of_run(own[-1] if own else None, self.element))

    def _first_indent(self) -> float:
        """Return where the text of the first line starts, after any bullet."""
        start = max(self.margin + points(first_value(self._properties, "indent"), EMU), 0)
        bullet = self._styles.bullet(self.element)
        if bullet is None or not self.sizes:
            return start
        characters = 2 if tag_of(bullet) == "buAutoNum" else 1
        return max(start + characters * _BULLET_WIDTH * self.sizes[0], self.margin)

    def _spacing(self, name: str, usual: Spacing) -> Spacing:
        spacing = first_child(self._properties, name)
        if spacing is None or len(spacing) == 0:
            return usual
        if tag_of(spacing[0]) == "spcPts":
            return Spacing(points=points(spacing[0].get("val"), HUNDREDTH))
        return Spacing(lines=fraction(spacing[0].get("val"), usual.lines))


def _as_drawn(text: str, capitals: str | None) -> Iterator[tuple[str, float]]:
    """Yield the characters that are drawn for a text, with their share of the font's size."""
    if capitals not in ("all", "small"):
        yield text, 1
        return
    for character in text:
        is_small = capitals == "small" and character.islower()
        yield character.upper()[0], _SMALL_CAPITAL_SIZE if is_small else 1
