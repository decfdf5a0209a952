"""Values, code and files as a person should see them."""

import json
import shutil
import unicodedata
from datetime import UTC, datetime
from decimal import Decimal

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from functions.actions.plain import plain
from functions.documents.formats import kind_by_name
from ontology.media import Media
from ontology.values import NewKey, as_text

_UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")
"""Unicode's controls, its marks that reorder or hide text, and halves of characters."""
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_LONGEST_COLOURED = 50_000


def legible(value: object) -> object:
    """Spells out what could make a reviewer read one thing and approve another."""
    if not isinstance(value, str) or value.isprintable():
        return value
    unseen = (x for x in set(value) - set("\t\r\n") if unicodedata.category(x) in _UNSEEN)
    return type(value)(str.translate(value, {ord(x): ascii(x)[1:-1] for x in unseen}))


def text_of(value: object) -> str:
    match value:
        case NewKey():
            return repr(value)
        case datetime():
            return value.astimezone(UTC).replace(tzinfo=None).isoformat(" ") + " UTC"
        case Decimal():
            return format(value, "f")
    data = plain(value)
    return json.dumps(data, ensure_ascii=False) if isinstance(data, list | dict) else as_text(data)


def as_python(code: str) -> str:
    if len(code) > _LONGEST_COLOURED:
        return code
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)))


def is_picture(value: object) -> bool:
    return isinstance(value, Media) and value.file.media_type in _PICTURES


def is_drawable(value: object) -> bool:
    is_office = isinstance(value, Media) and kind_by_name(value.file.filename)
    return bool(is_office and shutil.which("soffice"))
