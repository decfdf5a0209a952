"""Values as a reviewer should read them: in the cell's format, unless that would mislead."""

import re
from decimal import Decimal
from math import isclose

from functions.documents.compare.units import excerpt
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.values import ErrorValue, Result
from functions.documents.workbook.number_formats import Meaning, meaning_of
from functions.documents.workbook.reading.display import displayed

_FIGURE = re.compile(r"[^\d]{0,6}?(\d[\d,]*(?:\.(\d*))?|\.(\d+))[^\d]{0,12}")
_MOST_ROUNDED_AWAY = 0.05
_ROUNDING_ERROR = 1e-8


def shown_value(book: Book, value: Result, code: str) -> str:
    """Return any value, for a line of a report. Text is in quotes, and is cut if it is long."""
    if isinstance(value, float):
        if meaning_of(code) is Meaning.NUMBER:
            return figure(value, code)
        date = displayed(value, code, is_1904=book.is_1904)
        return date if any(each.isdigit() for each in date) else figure(value, "General")
    if isinstance(value, str) and not isinstance(value, ErrorValue):
        return excerpt(value)
    return "nothing" if value is None else str(value).upper()


def figure(number: float, code: str) -> str:
    """Return a number as a format shows it or, if that reads as another number, plainly.

    A format can hide a number or its sign, scale it, round it away, or put any digits in its place.
    """
    text = displayed(number, code)
    return text if code != "General" and _reads_as(text, number) else f"{number:.12g}"


def contrasted_figures(old: float, new: float, code: str) -> tuple[str, str]:
    """Return two different numbers as `figure` does, with more digits if they would look alike."""
    for before, after in (figure(old, code), figure(new, code)), (f"{old:.12g}", f"{new:.12g}"):
        if before != after:
            return before, after
    return repr(old), repr(new)


def exact_percentage(number: float, code: str) -> str | None:
    """Return a number as a percentage with all its digits, if its format shows it as one."""
    is_percentage = "%" in figure(number, code)
    return f"{Decimal(repr(number)).scaleb(2):f}%" if is_percentage else None


def _reads_as(text: str, number: float) -> bool:
    if (match := _FIGURE.fullmatch(text)) is None:
        return False
    shown, decimals = float(match[1].replace(",", "")), len(match[2] or match[3] or "")
    size = abs(number) * (100 if "%" in text else 1)
    is_rounded = abs(shown - size) <= 0.51 * 10**-decimals
    has_its_sign = (number < 0) == any(each in text for each in "-(")
    is_close = isclose(shown, size, rel_tol=_MOST_ROUNDED_AWAY, abs_tol=_ROUNDING_ERROR)
    return is_rounded and has_its_sign and is_close
