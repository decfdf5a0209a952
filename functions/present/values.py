"""Values as text that a person can read, and that cannot mislead them."""

import json
import unicodedata
from datetime import UTC, datetime
from decimal import Decimal

from functions.present.json_data import to_json_data
from ontology.values import NewKey, as_text

_UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")
"""Unicode's controls, its marks that reorder or hide text, and halves of characters."""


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
    data = to_json_data(value)
    return json.dumps(data, ensure_ascii=False) if isinstance(data, list | dict) else as_text(data)
