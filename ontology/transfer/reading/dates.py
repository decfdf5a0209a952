"""Parses dates and times in the formats that people commonly write."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone
from typing import Any

_ORDERS = ("dmy", "mdy", "ymd")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d|$)|\d{8}(?:T|$)")
_MONTHS = "january february march april may june july august september october november december"
_DATETIME = re.compile(
    r"""(?ix)
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?
    (?P<a>\d{1,4}|[a-z]{3,9}) (?:st|nd|rd|th)? [-/.,\s年]{1,3}
    (?P<b>\d{1,2}|[a-z]{3,9}) (?:st|nd|rd|th)? [-/.,\s月]{1,3}
    (?P<c>\d{1,4}) [.日]?
    (?:
        (?:T|,?\s+(?:at\s+)?) (?P<hour>\d{1,2}) : (?P<minute>\d\d)
        (?: : (?P<second>\d\d) (?:[.,](?P<fraction>\d{1,9}))? )?
        \s* (?:(?P<am_pm>[ap])\.?m\.?)?
        \s* (?:z|utc|gmt)?
        (?:(?P<sign>[-+]) (?P<offset_hours>\d\d?) (?::?(?P<offset_minutes>\d\d))?)?
    )?
    """
)
_FIRST_YEAR_OF_1900S = 69  # Two-digit years from 69 on are in the 1900s, as in strptime.
_NO_DATE = "it is not a date"


def read_datetime(cell: Any) -> datetime | dict[str, datetime]:
    """Parse a cell as a datetime. Raise `ValueError` if it is not one.

    If the result depends on the order of day, month and year, return a dict of the datetime for
    each order that fits, keyed by "dmy", "mdy" or "ymd".
    """
    if isinstance(cell, datetime):
        return cell
    if not isinstance(cell, str):
        raise ValueError(f"{_NO_DATE}, and a bare number could count from any day")
    if _ISO.match(cell):
        with suppress(ValueError):
            return datetime.fromisoformat(cell)
    match = _DATETIME.fullmatch(cell.strip())
    if not match:
        raise ValueError(_NO_DATE)
    parts = match.group("a", "b", "c")
    readings = {}
    for order in _ORDERS:
        with suppress(ValueError):
            day = _day(**dict(zip(order, parts, strict=True)))
            readings[order] = datetime.combine(day, _time(match))
    if not readings:
        raise ValueError("there is no such date or time")
    if parts[1].isalpha() and "dmy" in readings:  # Nobody means 2031 by 31-Jan-24.
        return readings["dmy"]
    # A leading four-digit year, or a month's name, shows the order.
    is_unambiguous = len(parts[0]) == 4 or not "".join(parts).isdigit()
    return readings.popitem()[1] if is_unambiguous else readings


def has_short_year(cell: object) -> bool:
    """Return whether a cell is a date written with a two-digit year."""
    match = _DATETIME.fullmatch(cell.strip()) if isinstance(cell, str) else None
    return match is not None and len(match["c"]) < 4 and not match["a"][3:].isdigit()


def _day(d: str, m: str, y: str) -> datetime:
    """Return the date for the texts of a day, a month and a year, or raise `ValueError`."""
    if len(y) not in (2, 4) or len(d) > 2 or (len(m) > 2 and m.isdigit()):
        raise ValueError
    year = int(y)
    if len(y) == 2:
        year += 1900 if year >= _FIRST_YEAR_OF_1900S else 2000
    named = (n for n, name in enumerate(_MONTHS.split(), 1) if name.startswith(m.lower()))
    return datetime(year, next(named, None) or int(m), int(d))


def _time(match: re.Match[str]) -> time:
    """Return the time of day in a match of `_DATETIME`. The defaults are midnight and UTC."""
    hour, minute, second, offset_hours, offset_minutes = (
        int(match[name] or 0)
        for name in ("hour", "minute", "second", "offset_hours", "offset_minutes")
    )
    if match["am_pm"]:
        if hour > 12:
            raise ValueError
        hour %= 12
        if match["am_pm"].lower() == "p":
            hour += 12
    offset = timedelta(hours=offset_hours, minutes=offset_minutes)
    if match["sign"] == "-":
        offset = -offset
    microsecond = int((match["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, minute, second, microsecond, timezone(offset) if offset else UTC)
