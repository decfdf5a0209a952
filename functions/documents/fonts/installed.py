"""Finds an installed font by the name that a document gives it."""

import os
import re
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "/Applications/Microsoft PowerPoint.app/Contents/Resources/DFonts",
)
"""The sandbox may read these. Home folders are left out, so that results are the same inside it."""
UNITS_PER_EM = 2048
NO_CHARACTER = "\uffff"
"""A font draws this as it does any character that it lacks."""

_SUFFIXES = (".ttf", ".otf", ".ttc")
_PLAIN_STYLES = ("regular", "book", "roman", "normal")


def installed_face(family: str, style: str = "") -> "FreeTypeFont | None":
    """Return a family's face in a style such as "Bold Italic", if it is installed."""
    # A system may have thousands of fonts. A file's name has the start of a word of its family's.
    starts = [word[:3] for word in family.lower().split()]
    wanted = _key(family, style)
    for path, stem in _font_files(FOLDERS):
        if any(each in stem for each in starts) and wanted in (faces := _faces_in(path)):
            return _opened(path, faces[wanted])
    return None


@cache
def is_in_any_font(character: str) -> bool:
    """Return whether some installed font can draw a character."""
    faces = (_opened(path, 0) for path, _ in _font_files(FOLDERS))
    return any(x and x.getbbox(character) != x.getbbox(NO_CHARACTER) for x in faces)


@cache
def _font_files(folders: tuple[str, ...]) -> list[tuple[Path, str]]:
    """Return the path of each font file, with its name in lower case and without the suffix."""
    paths = [
        Path(parent, name)
        for folder in folders
        for parent, _, names in os.walk(folder)
        for name in sorted(names)
        if name.lower().endswith(_SUFFIXES)
    ]
    return [(path, path.stem.lower()) for path in paths]


@cache
def _faces_in(path: Path) -> dict[str, int]:
    """Return the index of each face in a file, by its family and style."""
    faces: dict[str, int] = {}
    for index in count() if path.suffix.lower() == ".ttc" else [0]:
        if (face := _opened(path, index)) is None:
            break
        family, style = face.getname()
        faces.setdefault(_key(family or "", style or ""), index)
    return faces


def _opened(path: Path, index: int) -> "FreeTypeFont | None":
    from PIL.ImageFont import FreeTypeFont, Layout

    try:
        return FreeTypeFont(path, UNITS_PER_EM, index, layout_engine=Layout.BASIC)
    except OSError:
        return None


def _key(family: str, style: str) -> str:
    """Return the same text for the family "Calibri Light" as for Calibri in the style "Light"."""
    words = [each for each in style.lower().split() if each not in _PLAIN_STYLES]
    return re.sub(r"[\W_]", "", family.lower() + "".join(words).replace("oblique", "italic"))
