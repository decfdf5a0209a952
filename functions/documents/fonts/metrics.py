"""Measures characters in a font or, if that is not installed, in the one that is most like it."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple, cast

from functions.documents.fonts.installed import NO_CHARACTER, UNITS_PER_EM, installed_face

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

SAME_METRICS = {
    "arial": "Liberation Sans",
    "arial narrow": "Liberation Sans Narrow",
    "calibri": "Carlito",
    "courier new": "Liberation Mono",
    "georgia": "Gelasio",
    "helvetica": "Liberation Sans",
    "times new roman": "Liberation Serif",
}
"""Free fonts whose characters are just as wide as those of a common one."""
# Caladea was drawn to match Cambria, but its recent releases are a little narrower.
SIMILAR_METRICS = {"calibri light": "Carlito", "cambria": "Caladea"}
_WIDTH_BESIDE_ARIAL = {
    **dict.fromkeys(["arial", "georgia", "helvetica", "segoe ui", "tahoma"], 1.0),
    **dict.fromkeys(["calibri", "calibri light"], 0.92),
    "arial narrow": 0.82,
    "cambria": 0.95,
    "consolas": 1.23,
    "courier new": 1.35,
    "times new roman": 0.9,
    "trebuchet ms": 1.02,
    "verdana": 1.14,
}
_NARROW_FAMILY = re.compile("narrow|cond|compressed")
_BOLD_BESIDE_REGULAR = 1.04

# How far a width may be out, as a share of it. Kerning is not applied, so none is exact.
_EXACT, _CLOSE, _ROUGH, _GUESSED = 0.005, 0.04, 0.1, 0.2

_JOINED_SCRIPTS = re.compile("[\u0600-\u0dff]")
"""Arabic and the scripts of India, whose letters change their width with their neighbours."""
_CAPITAL_WIDTH, _LETTER_WIDTH, _JOINED_WIDTH = 0.68, 0.54, 0.45


class Advance(NamedTuple):
    """The room that a character takes."""

    width: float
    """As a share of the font's size."""
    doubt: float
    """How far that may be out, as a share of it."""


class Font:
    """The widths of the characters of one family in one style."""

    def __init__(self, name: str, face: "FreeTypeFont", scale: float, doubt: float) -> None:
        self.name = name
        self.stand_in = None if doubt == _EXACT else face.getname()[0]
        """The family that is measured instead, if no font with this one's widths is installed."""
        self._face = face
        self._scale = scale
        self._doubt = doubt
        self._advances: dict[str, Advance] = {}
        self.estimated: set[str] = set()
        """Those of the characters measured so far whose widths the face could not give."""

    def advances(self, text: str) -> list[Advance]:
        """Return the room that each character of a text takes."""
        for character in set(text).difference(self._advances):
            self._advances[character] = self._measure(character)
        return [self._advances[each] for each in text]

    def _measure(self, character: str) -> Advance:
        if unicodedata.category(character) in ("Mn", "Me", "Cf", "Cc"):
            return Advance(0, 0)
        is_joined = _JOINED_SCRIPTS.match(character)
        if self._has(character) and not is_joined:
            return self._advance_of(character)
        self.estimated.add(character)
        if is_joined:
            return Advance(_JOINED_WIDTH, _GUESSED)
        if unicodedata.east_asian_width(character) in "WF":
            is_ideograph = unicodedata.name(character, "").startswith("CJK")
            return Advance(1, _EXACT if is_ideograph else _ROUGH)
        if self._has(without_accent := unicodedata.normalize("NFKD", character)[0]):
            return self._advance_of(without_accent)
        width = _CAPITAL_WIDTH if character.isupper() else _LETTER_WIDTH
        return Advance(width * self._scale, _ROUGH)

    def _advance_of(self, character: str) -> Advance:
        return Advance(self._face.getlength(character) / UNITS_PER_EM * self._scale, self._doubt)

    def _has(self, character: str) -> bool:
        return self._face.getbbox(character) != self._face.getbbox(NO_CHARACTER)


@lru_cache(maxsize=256)
def font_named(name: str, is_bold: bool, is_italic: bool) -> Font:
    """Return the installed font, or else one with the same widths, or else a stand-in."""
    family = name.lower()
    style = " ".join(["Bold"] * is_bold + ["Italic"] * is_italic)
    thickened = _BOLD_BESIDE_REGULAR if is_bold else 1
    usual = 0.82 if _NARROW_FAMILY.search(family) else 1
    width = _WIDTH_BESIDE_ARIAL.get(family, usual)
    doubt_of_stand_in = _CLOSE if family in _WIDTH_BESIDE_ARIAL else _ROUGH
    choices = [
        (name, 1, _EXACT),
        (SAME_METRICS.get(family), 1, _EXACT),
        (SIMILAR_METRICS.get(family), 1, _CLOSE),
        ("Arial", width, doubt_of_stand_in),
        ("Liberation Sans", width, doubt_of_stand_in),
    ]
    for choice, scale, doubt in choices:
        if choice and (face := installed_face(choice, style)):
            return Font(name, face, scale, doubt)
        if choice and (face := installed_face(choice)):
            return Font(name, face, scale * thickened, doubt)
    return Font(name, _bundled_face(), width * thickened, doubt_of_stand_in)


@cache
def _bundled_face() -> "FreeTypeFont":
    """Return the font that comes with Pillow, which on average is as wide as Arial."""
    from PIL import ImageFont

    return cast("FreeTypeFont", ImageFont.load_default(UNITS_PER_EM))
