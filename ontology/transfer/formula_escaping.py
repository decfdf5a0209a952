"""Keeps a spreadsheet from running the text of a CSV, by the usual apostrophe in front."""

import re

# Text that has apostrophes there already gets one more, so that reading it back loses none.
_DANGEROUS = re.compile(r"'*(?:\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])")


def escape_formula(text: str) -> str:
    return f"'{text}" if _DANGEROUS.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _DANGEROUS.match(text) else text
