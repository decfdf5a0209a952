"""Prevents CSV injection by putting an apostrophe before text that looks like a formula."""

import re

# This also matches text that already has leading apostrophes. Such text gets one more, so that
# importing it again removes only the one that was added.
_DANGEROUS = re.compile(r"'*(?:\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])")


def escape_formula(text: str) -> str:
    """Return the text, with an apostrophe in front if a spreadsheet might run it as a formula."""
    return f"'{text}" if _DANGEROUS.match(text) else text


def unescape_formula(text: str) -> str:
    """Remove the apostrophe that `escape_formula` added, if it added one."""
    return text[1:] if text.startswith("'") and _DANGEROUS.match(text) else text
