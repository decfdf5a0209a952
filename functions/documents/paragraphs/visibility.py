"""The reasons why a reader does not see something, and the rules that all formats share."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from functions.documents.opc.xml import Element

_SMALLEST_LEGIBLE_POINTS = 4
# As fractions of the font's size. An average letter is half as wide as that.
_LEAST_LETTER_SPACING = -0.35
_LEAST_LINE_HEIGHT = 0.4

_TAGS_OFFSET = 0xE0000
_INVISIBLE_CHARACTERS = re.compile(
    "(?P<flag>\U0001f3f4[\U000e0030-\U000e007a]{3,7}\U000e007f)"  # As Scotland's is spelled.
    "|(?P<tags>[\U000e0000-\U000e007f]+)"
    "|(?P<override>[\u202d\u202e][^\u202c-\u202e\U000e0000-\U000e007f]*\u202c?)"
    "|[\u200b-\u200d\u2060-\u2064\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]{8,}"
)


class Reason(NamedTuple):
    """Why something is not seen."""

    state: Literal[
        "hidden", "invisible", "tiny", "clipped", "covered", "off the page", "off the slide"
    ]
    detail: str = ""
    """A clause such as "its size is 1 pt"."""
    style: str | None = None
    """The name of the style that does it, if one does."""


class ConcealedObject(NamedTuple):
    """A slide, shape or picture that a reader does not see."""

    element: Element
    noun: str
    content: str
    """Its text, or else its name."""
    reason: Reason
    identity: str = ""
    """What it is recognised by in another version of the file, if not by its content."""


def size_reason(points: float, letter_spacing: float = 0) -> Reason | None:
    """Return why text of this size, with this space added between letters, cannot be read."""
    if points < _SMALLEST_LEGIBLE_POINTS:
        return Reason("tiny", f"its size is {round(points, 1):g} pt")
    if letter_spacing <= points * _LEAST_LETTER_SPACING:
        return Reason("tiny", "its letters are squeezed on top of each other")
    return None


def is_too_low(height: float, points: float) -> bool:
    """Return whether a line of this height is too low for text of this size to be read."""
    return height < points * _LEAST_LINE_HEIGHT


def invisible_characters(text: str) -> Iterator[tuple[str, Reason]]:
    """Yield each stretch that Unicode's invisible characters conceal, in a legible form."""
    if text.isascii():
        return
    for match in _INVISIBLE_CHARACTERS.finditer(text):
        if found := _revealed(match):
            yield found


def with_invisible_characters_marked(text: str) -> str:
    """Return a text in which what `invisible_characters` finds is like "[invisible: words]"."""

    def marked(match: re.Match[str]) -> str:
        found = _revealed(match)
        return f"[invisible: {found[0]}]" if found else match[0]

    return text if text.isascii() else _INVISIBLE_CHARACTERS.sub(marked, text)


def _revealed(match: re.Match[str]) -> tuple[str, Reason] | None:
    if match["flag"]:
        return None
    if match["tags"]:
        spelled = "".join(chr(ord(each) - _TAGS_OFFSET) for each in match[0])
        return _printable(spelled), Reason("invisible", "it is in Unicode's tag characters")
    if match["override"]:
        # Telephone numbers are often copied with an override that changes nothing.
        reordered = ("R", "AL") if match[0].startswith("\u202d") else ("L", "EN")
        if not any(unicodedata.bidirectional(each) in reordered for each in match[0]):
            return None
        detail = "a bidirectional override shows its characters in another order"
        return _printable(match[0]), Reason("hidden", detail)
    return _printable(match[0]), Reason("invisible", "its characters have no width")


def _printable(text: str) -> str:
    return "".join(x if x.isprintable() else f"<U+{ord(x):04X}>" for x in text)
