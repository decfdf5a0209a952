"""Works out the colours that a theme and DrawingML give, and whether two can be told apart."""

import colorsys
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of

# With less contrast than this, and much the same hue, text does not show. White has 1.12 against
# the palest grey of Office's palette, and 1.41 against the next.
_LEAST_CONTRAST = 1.25
_LEAST_CHANNEL_DIFFERENCE = 0.25

_USUAL_COLOUR_MAP = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_SYSTEM_COLOURS = {"window": "FFFFFF", "windowText": "000000"}
_ABBREVIATIONS = {"dk": "dark", "lt": "light", "med": "medium"}
_FULL_TURN = 21_600_000
_COLOUR_TAGS = [f"{{*}}{kind}Clr" for kind in ("srgb", "scheme", "sys", "prst", "scrgb", "hsl")]


class Colour(NamedTuple):
    """An sRGB colour. Each field runs from 0 to 1."""

    red: float
    green: float
    blue: float
    opacity: float = 1.0

    @classmethod
    def from_hex(cls, digits: str | None) -> "Colour | None":
        """Return the colour "RRGGBB", or None if it is not one. Excel's leading "AA" is ignored."""
        if not digits or not re.fullmatch(r"([0-9A-Fa-f]{2}){3,4}", digits):
            return None
        red, green, blue = bytes.fromhex(digits[-6:])
        return cls(red / 255, green / 255, blue / 255)

    @property
    def hex(self) -> str:
        """The colour as "RRGGBB"."""
        return "".join(f"{round(channel * 255):02X}" for channel in self[:3])

    @property
    def luminance(self) -> float:
        """How bright it looks, from 0 to 1, as the web's accessibility guidelines define it."""
        red, green, blue = map(_linear, self[:3])
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    def over(self, background: "Colour") -> "Colour":
        """Return what is seen when this colour is painted on an opaque one."""
        pairs = zip(self[:3], background[:3], strict=True)
        return Colour(*(top * self.opacity + under * (1 - self.opacity) for top, under in pairs))

    def tinted(self, tint: float) -> "Colour":
        """Return it darkened or lightened as Word and Excel do: -1 is black, and 1 is white."""
        if tint < 0:
            return _with_hls(self, 1, lambda lightness: lightness * (1 + tint))
        return _with_hls(self, 1, lambda lightness: lightness * (1 - tint) + tint)


BLACK = Colour(0, 0, 0)
WHITE = Colour(1, 1, 1)


def can_tell_apart(text: Colour, background: Colour) -> bool:
    """Return whether a reader could make out text of one colour on an opaque background."""
    seen = text.over(background)
    darker, lighter = sorted((seen.luminance, background.luminance))
    if (lighter + 0.05) / (darker + 0.05) >= _LEAST_CONTRAST:
        return True
    pairs = zip(seen[:3], background[:3], strict=True)
    return max(abs(one - other) for one, other in pairs) >= _LEAST_CHANNEL_DIFFERENCE


def theme_of(package: Package, owner: str) -> Element | None:
    """Return the root of the theme of a document's or workbook's main part, or of a master."""
    return next((package.xml(part) for part in package.related(owner, "theme")), None)


def theme_colours(theme: Element | None) -> dict[str, Colour]:
    """Return a theme's colours by name: "dk1", "lt1", "dk2", "lt2", "accent1" and so on."""
    scheme = None if theme is None else theme.find(".//{*}clrScheme")
    if scheme is None:
        return {}
    return {tag_of(entry): colour for entry in scheme if (colour := Palette().colour_in(entry))}


@dataclass(frozen=True)
class Palette:
    """A theme's colours, and the map that says which of them are for text and backgrounds."""

    colours: Mapping[str, Colour] = field(default_factory=dict)
    colour_map: Mapping[str, str] = field(default_factory=dict)
    """The attributes of a `clrMap`. Without any, text is dark and backgrounds are light."""

    def named(self, name: str) -> Colour | None:
        """Return a colour such as "accent1" or "tx1", or None if the theme lacks it."""
        return self.colours.get(self.colour_map.get(name) or _USUAL_COLOUR_MAP.get(name, name))

    def colour_in(self, holder: Element | None, given: Colour | None = None) -> Colour | None:
        """Return the colour inside an element such as `a:solidFill`, or None if it is unknown.

        `given` stands for `phClr`, by which a theme's style means the colour that a shape gives it.
        """
        element = None if holder is None else next(holder.iterchildren(_COLOUR_TAGS), None)
        if element is None or (colour := self._untransformed(element, given)) is None:
            return None
        for transform in element:
            colour = _transformed(colour, tag_of(transform), _value_of(transform))
        return colour

    def _untransformed(self, element: Element, given: Colour | None) -> Colour | None:
        value = _value_of(element)
        match tag_of(element):
            case "schemeClr":
                return given if value == "phClr" else self.named(value)
            case "sysClr":
                return Colour.from_hex(_SYSTEM_COLOURS.get(value) or element.get("lastClr"))
            case "prstClr":
                return _preset(value)
            case "scrgbClr":
                return Colour(*(_gamma(fraction(element.get(name))) for name in "rgb"))
            case "hslClr":
                lightness, saturation = (_clamped(fraction(element.get(x))) for x in ("lum", "sat"))
                return Colour(
                    *colorsys.hls_to_rgb(_turns(element.get("hue")), lightness, saturation)
                )
            case _:
                return Colour.from_hex(value)


def fraction(percentage: str | None, default: float = 0.0) -> float:
    """Return DrawingML's "50000", or a Strict file's "50%", as 0.5."""
    match = re.fullmatch(r"([-+]?\d{1,12}(?:\.\d+)?)(%?)", percentage or "")
    if not match:
        return default
    return float(match[1]) / (100 if match[2] else 100_000)


def _value_of(element: Element) -> str:
    """Return `val`, which Word's text effects put in their own namespace."""
    return next((value for name, value in element.items() if name.endswith("val")), "")


def _preset(name: str) -> Colour | None:
    from PIL import ImageColor

    spelled = re.sub("^(dk|lt|med)(?=[A-Z])", lambda match: _ABBREVIATIONS[match[1]], name).lower()
    if spelled not in ImageColor.colormap:
        return None
    return Colour(*(channel / 255 for channel in ImageColor.getrgb(spelled)))


def _transformed(colour: Colour, name: str, value: str) -> Colour:
    amount = _turns(value) if name in ("hue", "hueOff") else fraction(value)

    def changed(old: float) -> float:
        if name.endswith("Mod"):
            return old * amount
        return old + amount if name.endswith("Off") else amount

    match name.removesuffix("Mod").removesuffix("Off"):
        case "alpha":
            return colour._replace(opacity=_clamped(changed(colour.opacity)))
        case "hue":
            return _with_hls(colour, 0, lambda hue: changed(hue) % 1)
        case "lum":
            return _with_hls(colour, 1, changed)
        case "sat":
            return _with_hls(colour, 2, changed)
        case "red" | "green" | "blue" as channel:
            return _with_light(colour, changed, channel)
        case _:
            return _mixed(colour, name, amount)


def _mixed(colour: Colour, name: str, amount: float) -> Colour:
    match name:
        case "shade":
            return _with_light(colour, lambda light: light * amount)
        case "tint":
            return _with_light(colour, lambda light: 1 - (1 - light) * amount)
        case "inv":
            return _with_light(colour, lambda light: 1 - light)
        case "gray":
            return _with_light(colour, lambda _: colour.luminance)
        case "comp":
            return _with_hls(colour, 0, lambda hue: (hue + 0.5) % 1)
        case _:
            return colour


def _with_hls(colour: Colour, index: int, change: Callable[[float], float]) -> Colour:
    """Return a colour with its hue (0), lightness (1) or saturation (2) changed."""
    hls = list(colorsys.rgb_to_hls(*colour[:3]))
    hls[index] = _clamped(change(hls[index]))
    return Colour(*colorsys.hls_to_rgb(*hls), colour.opacity)


def _with_light(colour: Colour, change: Callable[[float], float], only: str = "") -> Colour:
    """Return a colour with the linear light of every channel, or only of one, changed."""
    channels = [only] if only else ["red", "green", "blue"]
    return colour._replace(**{x: _gamma(change(_linear(getattr(colour, x)))) for x in channels})


def _turns(angle: str | None) -> float:
    return fraction(angle) * 100_000 / _FULL_TURN


def _linear(channel: float) -> float:
    return channel / 12.92 if channel <= 0.04045 else float(((channel + 0.055) / 1.055) ** 2.4)


def _gamma(light: float) -> float:
    light = _clamped(light)
    return light * 12.92 if light <= 0.0031308 else float(1.055 * light ** (1 / 2.4) - 0.055)


def _clamped(value: float) -> float:
    return min(max(value, 0.0), 1.0)
