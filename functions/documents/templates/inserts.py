"""What a tag can give besides text: a picture, or a setting of its table cell.

While Jinja runs, a token stands for each in the text. The tokens are then found in the result.
"""

import re
import uuid
from dataclasses import dataclass
from typing import Any, NamedTuple

from jinja2 import Undefined

from functions.documents.drawing.geometry import points
from functions.documents.drawing.images import Image, image_from, is_file_or_image
from ontology.errors import InvalidValue, brief

TOKEN = re.compile("(\ufdd4\\d+\ufdd5)")
TOKEN_START = "\ufdd4"

_COLOUR = re.compile("#?([0-9A-Fa-f]{6}|auto)")
MOST_COLUMNS = 63
_LONGEST_SIDE = 22 * 72


@dataclass(frozen=True)
class Sized:
    """What the filters `width` and `height` make of an image."""

    source: object
    side: str
    length: float
    """In points."""


class Picture(NamedTuple):
    image: Image
    width: float | None
    """In points, if the template gives a width or a height."""


@dataclass(frozen=True)
class CellSetting:
    tag: str
    """One of "colspan", "cellbg", "vm" and "hm"."""
    value: str | int | bool
    """The number of columns, the colour, or whether the cell is the first of a merge."""


class Inserts:
    """The pictures and the settings that one story's tags have given, by their tokens."""

    def __init__(self) -> None:
        self.by_token: dict[str, Picture | CellSetting] = {}
        self._images: dict[int, tuple[object, Image]] = {}
        """Each value is read once. It is kept here so that no other gets its id."""

    def token_for(self, value: object) -> str:
        """Remember a value that passes `is_insert`, and return the text that stands for it."""
        token = f"\ufdd4{uuid.uuid4().int}\ufdd5"  # No text in the context can guess it.
        self.by_token[token] = value if isinstance(value, CellSetting) else self._picture(value)
        return token

    def _picture(self, value: object) -> Picture:
        if not isinstance(value, Sized):
            return Picture(self._image(value), None)
        image = self._image(value.source)
        return Picture(image, value.length * (image.proportions if value.side == "height" else 1))

    def _image(self, source: object) -> Image:
        if id(source) not in self._images:
            try:
                self._images[id(source)] = source, image_from(source)
            except InvalidValue:
                raise TypeError(
                    "its value is bytes or a file, but no image that can be read. Give a PNG or a "
                    "JPEG for a picture, and a str for text"
                ) from None
        return self._images[id(source)][1]


def is_insert(value: object) -> bool:
    """Return whether a value cannot be written as text."""
    return isinstance(value, Sized | CellSetting) or is_file_or_image(value)


def sized(value: object, length: object, *, side: str) -> object:
    """Give a picture a width or a height. None stays None, for a picture that is optional."""
    if value is None or (isinstance(value, str | Undefined) and not value):
        return None
    if not is_file_or_image(value):
        raise TypeError(f"give either a width or a height, and to an image, not {brief(value)}")
    if not 0 < (found := points(str(length), unit=0)) <= _LONGEST_SIDE:
        raise ValueError(f"a {side} is a text such as '4cm', '1.5in' or '90pt', up to 22 inches")
    return Sized(value, side, found)


def cell_setting(value: Any, tag: str) -> CellSetting | None:
    """Check what a tag such as `colspan` was given. For a merge, that is Jinja's `loop`."""
    if tag in ("vm", "hm"):
        if value is None:
            raise ValueError("it merges the cells that a loop makes, so put it inside one")
        return CellSetting(tag, bool(value.first))
    text = "" if value is None else str(value)
    if tag == "colspan":
        if not text.isdecimal() or int(text) > MOST_COLUMNS:
            raise ValueError(f"a cell spans up to {MOST_COLUMNS} columns, not {brief(value)}")
        return CellSetting(tag, max(int(text), 1))
    if text and not _COLOUR.fullmatch(text):
        raise ValueError(f"a colour is six hexadecimal digits such as 'FFCC00', not {brief(value)}")
    return CellSetting(tag, text.removeprefix("#")) if text else None
