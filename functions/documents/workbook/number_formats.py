"""The number format of each cell style, and whether it shows a number as a date."""

import re
from enum import Enum, auto
from functools import lru_cache

from functions.documents.opc.xml import Element
from functions.documents.workbook.strings import unescaped

# These built-in formats differ between Chinese, Japanese, Korean and Thai Excel, and a file does
# not say which it meant. Each gets a neutral code that shows the same things.
_REGIONAL = {
    **dict.fromkeys([*range(27, 32), 36, *range(50, 59), 71, 72, 73, 74, 81], "yyyy-mm-dd"),
    **dict.fromkeys([32, 34, 75], "h:mm"),
    **dict.fromkeys([33, 35, 76], "h:mm:ss"),
    77: "yyyy-mm-dd h:mm",
    78: "mm:ss",
    79: "[h]:mm:ss",
    80: "mm:ss.0",
}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_ELAPSED = re.compile(r"(?i)\[(?:h+|m+|s+)\]")
_NO_DATE_PART = re.compile(r"(?i)\[[^\]]*\]|General|G/\w+|Standard|E[+-]")
_DATE_PART = re.compile(r"(?i)[dmyhs]|aaa|^[ge]+\W*$")


class Meaning(Enum):
    """What a number format makes of a number."""

    NUMBER = auto()
    DATE = auto()
    """A date, a time of day, or both."""
    DURATION = auto()
    """An elapsed time, as with `[h]:mm`."""


def format_codes(styles: Element) -> list[str]:
    """Return the number format of each cell style. Raise `ValueError` for a malformed id."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS  # Slow to import.

    codes: dict[int, str] = BUILTIN_FORMATS | _REGIONAL
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(each.get("numFmtId", ""))] = unescaped(each.get("formatCode", ""))
    ids = (int(each.get("numFmtId", "0")) for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return [codes.get(each, "General") for each in ids]


@lru_cache(maxsize=1024)
def meaning_of(code: str) -> Meaning:
    """Return what a number format makes of a positive number."""
    section = _LITERAL.sub("", code).partition(";")[0]
    if _ELAPSED.search(section):
        return Meaning.DURATION
    return Meaning.DATE if _DATE_PART.search(_NO_DATE_PART.sub("", section)) else Meaning.NUMBER
