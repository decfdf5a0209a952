"""Writes a stored number as the date, time or duration that a number format's section asks for."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from functions.documents.workbook.format_codes import FormatSection, Token

# Not from `calendar`, whose names follow the locale of the process.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_WEEKDAYS = ("Saturday", "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
_JAPANESE_ERAS = (
    ((2019, 5, 1), ("R", "令", "令和")),
    ((1989, 1, 8), ("H", "平", "平成")),
    ((1926, 12, 25), ("S", "昭", "昭和")),
    ((1912, 7, 30), ("T", "大", "大正")),
    ((1868, 1, 1), ("M", "明", "明治")),
)
_BUDDHIST_YEARS_AHEAD = 543
_DAYS_FROM_1900_TO_1904 = 1462
_LAST_DAY = 2_958_465  # 31 December 9999.
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900, which never was.
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_SECONDS_IN_A_DAY = 86_400
_MERIDIEMS = ("am/pm", "a/p", "上午/下午")


@dataclass(frozen=True, slots=True)
class _Layout:
    """A section whose tokens no longer depend on their neighbours.

    Minutes are spelled "n", to tell them from months, and parts of a second "0" to "000".
    """

    tokens: tuple[Token, ...]
    decimals: int
    has_meridiem: bool
    has_era: bool


def date_text(serial: float, section: FormatSection, is_1904: bool) -> str | None:
    """Return a number that is not negative as the section displays it, or None if it is too big."""
    offset = _DAYS_FROM_1900_TO_1904 if is_1904 else 0
    if serial + offset >= _LAST_DAY + 1:
        return None
    layout = _layout_of(section.tokens)
    ticks_per_second = 10**layout.decimals
    ticks = int(serial * _SECONDS_IN_A_DAY * ticks_per_second + 0.5)
    seconds, part = divmod(ticks, ticks_per_second)
    day = min(seconds // _SECONDS_IN_A_DAY + offset, _LAST_DAY)

    def text_of(token: Token) -> str:
        if token.kind != "date":
            return token.text
        if token.text[0] == "0":
            return f"{part:0{layout.decimals}}"[: len(token.text)]
        if token.text[0] in "[hns" or "/" in token.text:
            return _time_field(token.text, seconds, layout)
        return _date_field(token.text, day, layout)

    return "".join(map(text_of, layout.tokens))


@lru_cache(maxsize=256)
def _layout_of(tokens: tuple[Token, ...]) -> _Layout:
    fields = [each.text.lower().strip("[]") for each in tokens if each.kind == "date"]
    resolved: list[Token] = []
    position = 0
    for token in tokens:
        if token.kind == "date":
            resolved.append(Token("date", _spelling(token.text, fields, position)))
            position += 1
        elif token.text == "0" and resolved and resolved[-1].kind == "point":
            resolved.append(Token("date", "0"))
        elif token.text == "0" and resolved and resolved[-1] in [("date", "0"), ("date", "00")]:
            resolved[-1] = Token("date", f"{resolved[-1].text}0")
        else:
            resolved.append(token)
    decimals = (len(each.text) for each in resolved if each.kind == "date" and each.text[0] == "0")
    return _Layout(
        tuple(resolved),
        max(decimals, default=0),
        has_meridiem=any(each in _MERIDIEMS for each in fields),
        has_era=any(each[0] == "g" for each in fields),
    )


def _spelling(text: str, fields: list[str], position: int) -> str:
    if text.lower() == "a/p":  # It alone keeps its case.
        return text
    if re.fullmatch("mm?", text, re.IGNORECASE):
        follows_hours = position > 0 and fields[position - 1][0] == "h"
        precedes_seconds = position + 1 < len(fields) and fields[position + 1][0] == "s"
        if follows_hours or precedes_seconds:
            return "n" * len(text)
    return text.lower()


def _time_field(field: str, seconds: int, layout: _Layout) -> str:
    hour = seconds // 3600 % 24
    if "/" in field:
        return (field.upper() if field == "am/pm" else field).split("/")[hour >= 12]
    if field[0] == "[":
        return f"{seconds // _SECONDS_IN[field[1]]:0{len(field) - 2}}"
    if layout.has_meridiem:
        hour = hour % 12 or 12
    number = {"h": hour, "n": seconds // 60 % 60, "s": seconds % 60}[field[0]]
    return f"{number:0{min(len(field), 2)}}"


def _date_field(field: str, serial: int, layout: _Layout) -> str:
    year, month, day = _calendar_date(serial)
    letter, length = field[0], len(field)
    if letter in "md" and length <= 2:
        return f"{month if letter == 'm' else day:0{length}}"
    if letter == "m":
        return _MONTHS[month - 1][: {3: 3, 5: 1}.get(length)]
    if letter in "da":
        return _WEEKDAYS[serial % 7][: 3 if length == 3 else None]
    if letter in "ge" and layout.has_era:
        start, names = next(era for era in _JAPANESE_ERAS if era[0] <= (year, month, day))
        return names[min(length, 3) - 1] if letter == "g" else f"{year - start[0] + 1:0{length}}"
    if letter == "b":
        year += _BUDDHIST_YEARS_AHEAD
    return str(year) if length > 2 or letter == "e" else f"{year % 100:02}"


def _calendar_date(serial: int) -> tuple[int, int, int]:
    if serial == 0:
        return 1900, 1, 0
    if serial == _FALSE_LEAP_DAY:
        return 1900, 2, 29
    found = date(1899, 12, 31) + timedelta(serial if serial < _FALSE_LEAP_DAY else serial - 1)
    return found.year, found.month, found.day
