"""Works out the colours of a document's text, shading, shapes and pages."""

import re

from functions.documents.drawing.colours import (
    BLACK,
    WHITE,
    Colour,
    Palette,
    theme_colours,
    theme_of,
)
from functions.documents.drawing.fills import NO_PAINT, Paint, Painter, fill_in
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of, word_attribute
from functions.documents.word.reading.styles import Properties, child

_HIGHLIGHTS = {
    "black": "000000",
    "white": "FFFFFF",
    "lightGray": "C0C0C0",
    "darkGray": "808080",
    "red": "FF0000",
    "green": "00FF00",
    "blue": "0000FF",
    "yellow": "FFFF00",
    "cyan": "00FFFF",
    "magenta": "FF00FF",
    "darkCyan": "008080",
    "darkMagenta": "800080",
    "darkRed": "800000",
    "darkGreen": "008000",
    "darkBlue": "000080",
    "darkYellow": "808000",
}
_THEME_NAMES = {
    "dark1": "dk1",
    "light1": "lt1",
    "dark2": "dk2",
    "light2": "lt2",
    "text1": "tx1",
    "background1": "bg1",
    "text2": "tx2",
    "background2": "bg2",
    "t1": "tx1",
    "t2": "tx2",
    "hyperlink": "hlink",
    "followedHyperlink": "folHlink",
}
_COLOUR_ATTRIBUTES = ("themeColor", "themeTint", "themeShade")
_FILL_ATTRIBUTES = ("themeFill", "themeFillTint", "themeFillShade")
_OUTLINING_EFFECTS = ("outline", "emboss", "imprint")


class Paints:
    """Turns a document's formats into colours, with its theme."""

    def __init__(self, package: Package) -> None:
        theme = theme_of(package, package.main)
        self._painter = Painter(theme, Palette(theme_colours(theme), _colour_map(package)))
        self.page = self._page(child(package.xml(package.main), "background"))

    def of_text(self, run: Properties) -> Paint:
        """Return the paint of a run's letters, or None if it is sure to stand out."""
        outline = fill_in(run.find("textOutline"))
        if outline is not None and tag_of(outline) != "noFill":
            return None
        if any(run.is_on(each) for each in _OUTLINING_EFFECTS):
            return None
        if (fill := fill_in(run.find("textFill"))) is not None:
            return self._of_text_effect(fill)
        if colour := self._colour(run.find("color"), "val", _COLOUR_ATTRIBUTES):
            return (colour,)
        # The automatic colour turns white on dark shading, but not on a highlight.
        return None if self.of_highlight(run) == NO_PAINT else (BLACK,)

    def of_highlight(self, run: Properties) -> Paint:
        """Return the paint of a run's highlight."""
        colour = Colour.from_hex(_HIGHLIGHTS.get(run.value("highlight") or ""))
        return (colour,) if colour else NO_PAINT

    def of_shading(self, shading: Element | None) -> Paint:
        """Return the paint of a `w:shd`, which is a pattern in one colour on a fill in another."""
        pattern = word_attribute(shading) or "clear"
        if shading is None or pattern == "nil":
            return NO_PAINT
        fill = self._colour(shading, "fill", _FILL_ATTRIBUTES)
        if pattern == "clear":
            return (fill,) if fill else NO_PAINT
        ink = self._colour(shading, "color", _COLOUR_ATTRIBUTES) or BLACK
        if share := re.fullmatch(r"pct(\d\d?)", pattern):
            return (ink._replace(opacity=int(share[1]) / 100).over(fill or WHITE),)
        return (ink,) if pattern == "solid" else (ink, fill or WHITE)

    def of_shape(self, shape: Element) -> Paint:
        """Return the paint of a DrawingML shape or a VML one."""
        if tag_of(shape) != "wsp":
            return _of_legacy_shape(shape)
        if (fill := fill_in(child(shape, "spPr"))) is not None:
            return self._painter.paint(fill)
        return self._painter.referenced(child(child(shape, "style"), "fillRef"))

    def _of_text_effect(self, fill: Element) -> Paint:
        paint = self._painter.paint(fill)
        if paint is None or fill.find(".//{*}alpha") is None:
            return paint
        # Here alpha says how transparent a colour is, where DrawingML's says how opaque.
        return (paint[0]._replace(opacity=1 - paint[0].opacity),) if len(paint) == 1 else None

    def _page(self, background: Element | None) -> Paint:
        if background is not None and background.find(".//{*}fill") is not None:
            return None
        return (self._colour(background, "color", _COLOUR_ATTRIBUTES) or WHITE,)

    def _colour(self, holder: Element | None, plain: str, themed: tuple[str, ...]) -> Colour | None:
        name, tint, shade = (word_attribute(holder, each) or "" for each in themed)
        colour = self._painter.palette.named(_THEME_NAMES.get(name, name))
        if colour is None:
            return _named_or_hex(word_attribute(holder, plain) or "")
        if re.fullmatch("[0-9A-Fa-f]{2}", tint):
            return colour.tinted(1 - int(tint, 16) / 255)
        if re.fullmatch("[0-9A-Fa-f]{2}", shade):
            return colour.tinted(int(shade, 16) / 255 - 1)
        return colour


def _colour_map(package: Package) -> dict[str, str]:
    colour_map = {}
    for part in package.related(package.main, "settings"):
        for mapping in package.xml(part).iterchildren("{*}clrSchemeMapping"):
            for key, value in mapping.items():
                name = key.rpartition("}")[2]
                colour_map[_THEME_NAMES.get(name, name)] = _THEME_NAMES.get(value, value)
    return colour_map


def _of_legacy_shape(shape: Element) -> Paint:
    fill = child(shape, "fill")
    if shape.get("filled") in ("f", "false"):
        return NO_PAINT
    if fill is not None and (fill.get("type") or fill.get("opacity") or fill.get("on")):
        return None
    colour = _named_or_hex(shape.get("fillcolor", "white").partition(" ")[0])
    return (colour,) if colour else None


def _named_or_hex(value: str) -> Colour | None:
    return Colour.from_hex(_HIGHLIGHTS.get(value, value.removeprefix("#")))
