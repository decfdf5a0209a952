"""Writes a value as the switches of a merge field ask, as in `MERGEFIELD Due \\@ "d MMMM"`."""

import re
from datetime import date
from typing import NamedTuple

from functions.documents.templates.jinja import as_text
from functions.documents.word.editing.dates import DateFormat, iso_moment
from functions.documents.word.fields.codes import CASES, Code
from functions.documents.word.forms.numbers import NumberFormat

_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")
_UNKNOWN_IN_PATTERN = re.compile(r"^[+-]|x[#0.]|[#0.]x")
"""A sign that is shown only when it applies, and a place at which digits are cut off."""
_BARE_SEPARATOR = re.compile(r"(?<![#0]),(?=[#0])")
"""As in "$,0.00", which is short for "$#,##0.00"."""


class Merged(NamedTuple):
    """The text for a merge field."""

    text: str
    unapplied: list[str]
    """The switches that could not be applied to the value."""


def merged(value: object, code: Code, locale: str) -> Merged:
    """Return the text for a value. `locale` is the language for the names of months and days."""
    if not (text := as_text(value)).strip():
        return Merged("", [])
    unapplied = []
    if pattern := code.switches.get("#"):
        shown = _as_number(text, pattern)
        unapplied += [] if shown else [f"\\# {pattern}"]
        text = shown or text
    if pattern := code.switches.get("@"):
        shown = _as_date(value, DateFormat(pattern, locale))
        unapplied += [] if shown else [f"\\@ {pattern}"]
        text = shown or text
    for name in code.formats:
        if case := CASES.get(name.lower()):
            text = case(text)
        elif name.lower() != "arabic":
            unapplied.append(f"\\* {name}")
    return Merged(code.switches.get("b", "") + text + code.switches.get("f", ""), unapplied)


def _as_number(text: str, pattern: str) -> str | None:
    if not _NUMBER.fullmatch(text.strip()) or _UNKNOWN_IN_PATTERN.search(pattern):
        return None
    # In a field's switch, unlike a form field's format, a percent sign does not scale the number.
    number = float(text) / 100 if "%" in pattern else float(text)
    return NumberFormat(_BARE_SEPARATOR.sub("#,##", pattern)).show(number)


def _as_date(value: object, format: DateFormat) -> str | None:
    day = value if isinstance(value, date) else iso_moment(str(value))
    return None if day is None or format.lacks_names else format.show(day)
