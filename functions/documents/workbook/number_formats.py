"""The number format of each cell style, and whether it shows a number as a date."""

from enum import Enum, auto
from functools import lru_cache

from functions.documents.opc.xml import Element
from functions.documents.workbook.format_codes import (
    BUILT_IN_FORMATS,
    GENERAL,
    parse_format,
)
from functions.documents.workbook.strings import unescaped


class Meaning(Enum):
    """What a number format makes of a number."""

    NUMBER = auto()
    DATE = auto()
    """A date, a time of day, or both."""
    DURATION = auto()
    """An elapsed time, as with `[h]:mm`."""


def format_codes(styles: Element) -> list[str]:
    """Return the number format of each cell style. Raise `ValueError` for a malformed id."""
    codes = dict(BUILT_IN_FORMATS)
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(each.get("numFmtId", ""))] = unescaped(each.get("formatCode", ""))
    ids = (int(each.get("numFmtId", "0")) for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return [codes.get(each, GENERAL) for each in ids]


@lru_cache(maxsize=1024)
def meaning_of(code: str) -> Meaning:
    """Return what a number format makes of a positive number."""
    parts = [each.text for each in parse_format(code).for_numbers[0].tokens if each.kind == "date"]
    if any(each.startswith("[") for each in parts):
        return Meaning.DURATION
    return Meaning.DATE if parts else Meaning.NUMBER
