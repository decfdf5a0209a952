"""Resolves a cell's style index to its number format, font and fill, with the actual colours."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from functions.documents.drawing.colours import BLACK, WHITE, Colour, theme_colours, theme_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.format_codes import (
    BUILT_IN_FORMATS,
    GENERAL,
    REGIONAL_DATE_IDS,
)
from functions.documents.workbook.strings import text_of, unescaped

# A workbook numbers each of the first two pairs in the reverse of the theme's own order.
_THEME_SLOTS = (
    *("lt1", "dk1", "lt2", "dk2"),
    *(f"accent{number}" for number in range(1, 7)),
    *("hlink", "folHlink"),
)
_SYSTEM_BACKGROUND = 65
_DEFAULT_SIZE = 11.0


@dataclass(frozen=True, slots=True)
class Font:
    name: str = ""
    size: float = _DEFAULT_SIZE
    """In points."""
    colour: Colour | None = None
    """None is automatic, which is black."""
    position: str = "baseline"
    """Or "superscript" or "subscript"."""


@dataclass(frozen=True, slots=True)
class Fill:
    pattern: str = "none"
    """Or "solid", "gradient", or a pattern's name, such as "gray125"."""
    colours: tuple[Colour, ...] = ()
    """All that it paints: one if it is solid, a pattern's ink and ground, or a gradient's stops."""


@dataclass(frozen=True, slots=True)
class CellStyle:
    number_format: str = GENERAL
    font: Font = Font()
    fill: Fill = Fill()
    has_regional_date: bool = False
    """Whether the reader's computer decides how its date looks, in place of `number_format`."""


@dataclass(frozen=True, slots=True)
class Overlay:
    """What a conditional format or a table's style lays over a cell's own. None changes nothing."""

    number_format: str | None = None
    font_colour: Colour | None = None
    fill: Fill | None = None


class CellStyles:
    """A workbook's styles. Get it with `package.view(CellStyles)`.

    An index that the file does not define, and a malformed setting, give the default.
    """

    def __init__(self, package: Package) -> None:
        self._package = package
        self._roots = [package.xml(part) for part in package.related(package.main, "styles")[:1]]
        self._lists: dict[str, list[Element]] = {}
        self._resolved: dict[int, CellStyle] = {}

    def __len__(self) -> int:
        return len(self.listed("cellXfs"))

    def style(self, index: int) -> CellStyle:
        """Return the style of a cell whose `s` is this index."""
        if index not in self._resolved:
            entry = self._entry("cellXfs", index)
            self._resolved[index] = CellStyle() if entry is None else self._cell_style(entry)
        return self._resolved[index]

    def overlay(self, index: int) -> Overlay:
        """Return the overlay whose `dxfId` is this index."""
        return self.overlay_in(self._entry("dxfs", index))

    def overlay_in(self, dxf: Element | None) -> Overlay:
        """Return what a `dxf` element says."""
        if dxf is None:
            return Overlay()
        number_format, fill = dxf.find("{*}numFmt"), dxf.find("{*}fill")
        return Overlay(
            None if number_format is None else number_format.get("formatCode"),
            self.colour(dxf.find("{*}font/{*}color")),
            None if fill is None else self._overlaid_fill(fill),
        )

    def font(self, element: Element | None) -> Font:
        """Return what a `font` says, or the `rPr` of a run of rich text."""
        if element is None:
            return Font()
        return Font(
            name=_setting(element, "name") or _setting(element, "rFont") or "",
            size=number_in(_setting(element, "sz"), _DEFAULT_SIZE),
            colour=self.colour(element.find("{*}color")),
            position=_setting(element, "vertAlign") or "baseline",
        )

    def runs(self, string: Element, own: Font) -> Iterator[tuple[str, Font]]:
        """Yield the text and the font of each run of a string, in a cell whose font is `own`."""
        yield unescaped(string.findtext("{*}t") or ""), own
        for run in string.iterfind("{*}r"):
            properties = run.find("{*}rPr")
            yield text_of(run), own if properties is None else self.font(properties)

    def fill(self, element: Element | None) -> Fill:
        """Return what a cell style's `fill` says."""
        if element is None:
            return Fill()
        if stops := element.findall("{*}gradientFill/{*}stop/{*}color"):
            return Fill("gradient", tuple(self.colour(each) or WHITE for each in stops))
        pattern = element.find("{*}patternFill")
        if pattern is None or (name := pattern.get("patternType", "none")) == "none":
            return Fill()
        ink = self.colour(pattern.find("{*}fgColor")) or BLACK
        if name == "solid":
            return Fill(name, (ink,))
        return Fill(name, (ink, self.colour(pattern.find("{*}bgColor")) or WHITE))

    def colour(self, element: Element | None) -> Colour | None:
        """Return the colour of an element such as `fgColor`, or None if it is automatic."""
        if element is None or is_true(element.get("auto")):
            return None
        if "theme" in element.attrib:
            colour = self._theme.get(index_in(element.get("theme")))
        elif "rgb" in element.attrib:
            colour = Colour.from_hex(element.get("rgb"))
        else:
            colour = self.palette_colour(index_in(element.get("indexed")))
        tint = number_in(element.get("tint"))
        return colour.tinted(tint) if colour and tint else colour

    def palette_colour(self, index: int) -> Colour | None:
        """Return a colour of the indexed palette, or None if that index means automatic."""
        from openpyxl.styles.colors import COLOR_INDEX  # Slow to import, and seldom needed.

        if index == _SYSTEM_BACKGROUND:
            return WHITE
        if (own := self._entry("indexedColors", index)) is not None:
            return Colour.from_hex(own.get("rgb"))
        return Colour.from_hex(COLOR_INDEX[index]) if 0 <= index < len(COLOR_INDEX) else None

    def listed(self, name: str) -> list[Element]:
        """Return the entries of one of the styles' lists, such as "cellXfs" or "tableStyles"."""
        if name not in self._lists:
            path = "{*}colors/{*}indexedColors" if name == "indexedColors" else f"{{*}}{name}"
            entries = (each for root in self._roots for each in root.iterfind(f"{path}/{{*}}*"))
            self._lists[name] = [_without_alternatives(each) for each in entries]
        return self._lists[name]

    def _entry(self, name: str, index: int) -> Element | None:
        entries = self.listed(name)
        return entries[index] if 0 <= index < len(entries) else None

    def _cell_style(self, entry: Element) -> CellStyle:
        format_id = index_in(entry.get("numFmtId"))
        return CellStyle(
            self._own_formats.get(format_id) or BUILT_IN_FORMATS.get(format_id, GENERAL),
            self.font(self._entry("fonts", index_in(entry.get("fontId", "0")))),
            self.fill(self._entry("fills", index_in(entry.get("fillId", "0")))),
            format_id in REGIONAL_DATE_IDS and format_id not in self._own_formats,
        )

    def _overlaid_fill(self, element: Element) -> Fill | None:
        """Return an overlay's fill. It is solid by default, and then `bgColor` is its colour."""
        pattern = element.find("{*}patternFill")
        if pattern is None or pattern.get("patternType", "solid") != "solid":
            return self.fill(element)
        colour = self.colour(pattern.find("{*}bgColor"))
        return Fill("solid", (colour,)) if colour else None

    @cached_property
    def _own_formats(self) -> dict[int, str]:
        entries = self.listed("numFmts")
        return {
            index_in(each.get("numFmtId")): unescaped(each.get("formatCode", ""))
            for each in entries
        }

    @cached_property
    def _theme(self) -> dict[int, Colour | None]:
        own = theme_colours(theme_of(self._package, self._package.main))
        colours = {"lt1": WHITE, "dk1": BLACK} | own
        return {index: colours.get(name) for index, name in enumerate(_THEME_SLOTS)}


def number_in(text: str | None, default: float = 0.0) -> float:
    """Return the number in an attribute, or `default` if it is absent or malformed."""
    try:
        number = float(text or "")
    except ValueError:
        return default
    return number if math.isfinite(number) else default


def index_in(text: str | None) -> int:
    """Return the index in an attribute, or -1 if it is absent or malformed."""
    return int(number_in(text, -1))


def _setting(font: Element, name: str) -> str | None:
    """Return the `val` of a font's child."""
    child = font.find(f"{{*}}{name}")
    return None if child is None else child.get("val")


def _without_alternatives(entry: Element) -> Element:
    """Return the standard form of an entry that its program also wrote in a form of its own."""
    fallback = entry.find("{*}Fallback/{*}*")
    return entry if fallback is None else fallback
