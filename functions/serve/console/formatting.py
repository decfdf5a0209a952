"""The templates' filters for code and for files."""

import shutil

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from functions.documents.formats import kind_by_name
from ontology.media import Media

_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")
_LONGEST_COLOURED = 50_000


def as_python(code: str) -> str:
    """Return the code as highlighted HTML, or as it is if it is very long."""
    if len(code) > _LONGEST_COLOURED:
        return code
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)))


def is_picture(value: object) -> bool:
    return isinstance(value, Media) and value.file.media_type in _PICTURES


def is_drawable(value: object) -> bool:
    """Return whether the value is an Office file, and LibreOffice is there to draw it."""
    is_office = isinstance(value, Media) and kind_by_name(value.file.filename)
    return bool(is_office and shutil.which("soffice"))
