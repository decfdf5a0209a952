"""Makes long numbers and times easier to read in a table, without changing what a filter reads."""

import re
from datetime import datetime

from markupsafe import Markup

from functions.present.values import text_of
from ontology.schema.properties import Property

_LONG_NUMBER = re.compile(r"(-?)(\d{5,})(\.\d+)?")
_BEFORE_A_GROUP = re.compile(r"(?<=\d)(?=(?:\d{3})+$)")
_GAP = Markup('<span class="gap"></span>')


def readable(value: object, subject: Property) -> str | None:
    """Return a time to the second, a long number with its digits grouped, or else None.

    The gaps hold no character, so a copy of the number is plain digits.
    """
    if isinstance(value, datetime):
        return text_of(value.replace(microsecond=0))
    if not subject.kind.is_number or subject.column.foreign_keys:
        return None
    if (number := _LONG_NUMBER.fullmatch(text_of(value))) is None:
        return None
    sign, whole, fraction = number.groups("")
    return sign + _GAP.join(_BEFORE_A_GROUP.split(whole)) + fraction
