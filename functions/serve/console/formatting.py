"""The templates' filters for code and for files."""

import shutil

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from functions.documents.formats import is_named_pdf, kind_by_name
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
    """Return whether the value is a PDF, or an Office file with LibreOffice there to draw it."""
    name = value.file.filename if isinstance(value, Media) else ""
    return is_named_pdf(name) or bool(kind_by_name(name) and shutil.which("soffice"))
