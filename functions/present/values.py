"""Values as text that a person can read, and that cannot mislead them."""

import json
import re
import unicodedata
from datetime import UTC, date, datetime
from decimal import Decimal
from os.path import commonprefix

from functions.present.json_data import to_json_data
from ontology.media import Media
from ontology.values import NewKey, as_text

_LONGEST_QUOTED = 200
_LONGEST_GLIMPSE = 50
_CONTEXT = 40
_UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")
"""The Unicode categories of controls, of marks that reorder or hide text, and of surrogates."""
_JOINED = r"[\u0600-\u0dff\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]"
"""The Arabic and Indic scripts, and emoji."""
_SPELLING_JOINER = re.compile(rf"(?<={_JOINED})([\u200c\u200d])(?={_JOINED})")


def legible(value: object) -> object:
    """Replace invisible characters by escapes, so that a reviewer reads what they approve.

    A joiner stays where it is a part of the spelling, as in Persian, Hindi and emoji.
    """
    if not isinstance(value, str) or value.isprintable():
        return value
    unseen = (x for x in set(value) - set("\t\r\n") if unicodedata.category(x) in _UNSEEN)
    escapes = {ord(x): ascii(x)[1:-1] for x in unseen}
    # The text's own joiners are at the odd indexes.
    parts = enumerate(_SPELLING_JOINER.split(value))
    return type(value)("".join(x if n % 2 else str.translate(x, escapes) for n, x in parts))


def text_of(value: object) -> str:
    """Return a property's value as the console shows it, with no quotes."""
    match value:
        case NewKey():
            return repr(value)
        case datetime():
            return value.astimezone(UTC).replace(tzinfo=None).isoformat(" ") + " UTC"
        case Decimal():
            return format(value, "f")
    data = to_json_data(value)
    return json.dumps(data, ensure_ascii=False) if isinstance(data, list | dict) else as_text(data)


def result_text(value: object) -> str:
    """Return a function's result as text: a string as it is, and anything else as JSON."""
    data = to_json_data(value)
    return data if isinstance(data, str) else json.dumps(data, indent=2, ensure_ascii=False)


def quoted(value: object) -> str:
    """Return a value quoted on one short line, so that it cannot pass for ontofn's own output.

    Control characters are escaped, so it cannot command a terminal either.
    """
    if isinstance(value, Media):
        return str(value.file)
    text = str(value) if isinstance(value, Decimal | date) else repr(value)
    if len(text) <= _LONGEST_QUOTED:
        return text
    return f"{text[:_LONGEST_QUOTED]}... ({len(text):,} characters)"


def glimpse(value: object) -> str:
    """Return a value quoted, and short enough to stand inside a sentence."""
    return shortened(quoted(value))


def shortened(text: str, longest: int = _LONGEST_GLIMPSE) -> str:
    return text if len(text) <= longest else f"{text[: longest - 3]}..."


def contrasted(old: object, new: object) -> tuple[str, str]:
    """Return two values quoted. Long texts start just before the place where they differ."""
    if isinstance(old, str) and isinstance(new, str) and max(len(old), len(new)) > _LONGEST_QUOTED:
        start = len(commonprefix([old, new])) - _CONTEXT  # noqa: RUF071  These are not paths.
        if start > 0:
            return f"...{quoted(old[start:])}", f"...{quoted(new[start:])}"
    return quoted(old), quoted(new)
