"""The templates' filters for code and for files."""

import shutil

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from functions.documents.formats import have_cells, is_named_pdf, kind_by_name
from functions.present.cards import Row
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


def has_grid(row: Row) -> bool:
    """Return whether a row stores a file with cells that are new, or may have changed."""
    old, new = row.earlier_file, row.after
    if not isinstance(new, Media) or (old and old.file.sha256 == new.file.sha256):
        return False
    if old is None:
        return have_cells(new.file.filename)
    may_change_cells = row.inside is None or row.inside.may_change_cells
    return may_change_cells and have_cells(old.file.filename, new.file.filename)
