"""Works out what a fill paints, and whether text shows on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from functions.documents.drawing.colours import WHITE, Colour, Palette, can_tell_apart
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.visibility import Reason

Paint: TypeAlias = tuple[Colour, ...] | None
"""The colours that a fill has in one place or another. None if unknown, as for a picture."""

NO_PAINT = (Colour(0, 0, 0, opacity=0),)

_FILL_TAGS = [f"{{*}}{kind}Fill" for kind in ("no", "solid", "grad", "blip", "patt", "grp")]
NEARLY_OPAQUE = 0.95
NEARLY_TRANSPARENT = 0.05
_MOST_COLOURS = 64
_FIRST_BACKGROUND_STYLE = 1001


def fill_in(properties: Element | None) -> Element | None:
    """Return the fill that some properties give, such as their `a:solidFill`."""
    return None if properties is None else next(properties.iterchildren(_FILL_TAGS), None)


@dataclass(frozen=True)
class Painter:
    """Turns fills into colours, with a theme and a colour map."""

    theme: Element | None
    palette: Palette

    def paint(self, fill: Element, given: Colour | None = None) -> Paint:
        """Return what a fill paints. `given` is the colour that a theme's style is to use."""
        match tag_of(fill):
            case "noFill":
                return NO_PAINT
            case "solidFill":
                holders = [fill]
            case "gradFill":
                holders = fill.findall("{*}gsLst/{*}gs")
            case "pattFill":
                holders = list(fill)
            case _:
                return None
        colours = [self.palette.colour_in(each, given) for each in holders]
        return tuple(filter(None, colours)) if colours and all(colours) else None

    def referenced(self, reference: Element | None) -> Paint:
        """Return what a `fillRef` or a `bgRef` paints, which is one of the theme's fills."""
        index = "0" if reference is None else reference.get("idx", "0")
        if index in ("0", "1000"):
            return NO_PAINT
        if self.theme is None or not index.isdecimal() or len(index) > 4:
            return None
        is_background = int(index) >= _FIRST_BACKGROUND_STYLE
        styles = "bgFillStyleLst" if is_background else "fillStyleLst"
        fills = self.theme.findall(f"{{*}}themeElements/{{*}}fmtScheme/{{*}}{styles}/*")
        position = int(index) - (_FIRST_BACKGROUND_STYLE if is_background else 1)
        if not 0 <= position < len(fills):
            return None
        return self.paint(fills[position], self.palette.colour_in(reference))


def is_opaque(paint: Paint) -> bool:
    """Return whether a paint is known to hide what is behind it."""
    return paint is not None and all(each.opacity >= NEARLY_OPAQUE for each in paint)


def flattened(layers: Iterable[Paint]) -> Paint:
    """Return what is seen of paints that lie on white paper, given from the top down."""
    showing: list[tuple[Colour, ...]] = []
    for paint in layers:
        if paint is None:
            return None
        showing.append(paint)
        if is_opaque(paint):
            break
    seen = {WHITE}
    for paint in reversed(showing):
        seen = {top.over(under) for top in paint for under in seen}
        if len(seen) > _MOST_COLOURS:
            return None
    return tuple(sorted(seen))


def colour_reason(text: Paint, background: Paint) -> Reason | None:
    """Return why text in one paint does not show on another. If either is unknown, it shows."""
    if text is None:
        return None
    if all(each.opacity <= NEARLY_TRANSPARENT for each in text):
        return Reason("invisible", "it is transparent")
    if background is None or any(can_tell_apart(x, under) for x in text for under in background):
        return None
    seen = text[0].over(background[0])
    return Reason("invisible", f"it is {_name_of(seen)} on {_name_of(background[0])}")


def _name_of(colour: Colour) -> str:
    return {"FFFFFF": "white", "000000": "black"}.get(colour.hex, f"#{colour.hex}")
