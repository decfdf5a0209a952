"""Dates and times as people write them."""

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
        \s* (?:z|utc|gmt)? (?:(?P<sign>[-+]) (?P<offset_hours>\d\d?) (?::?(?P<offset_minutes>\d\d))?)?
    )?
    """
)
_FIRST_YEAR_OF_1900S = 69  # As in strptime.
_NO_DATE = "it is not a date"


def read_datetime(cell: Any) -> datetime | dict[str, datetime]:
    """The moment, or if that depends on the order of its parts, the moment under each that fits."""
    if isinstance(cell, datetime):
        return cell
    if not isinstance(cell, str):
        raise ValueError(f"{_NO_DATE}, and a bare number could count from any day")
    if _ISO.match(cell):
        with suppress(ValueError):
            return datetime.fromisoformat(cell)
    if not (match := _DATETIME.fullmatch(cell.strip())):
        raise ValueError(_NO_DATE)
    parts, readings = match.group("a", "b", "c"), {}
    for order in _ORDERS:
        with suppress(ValueError):
            day = _day(**dict(zip(order, parts, strict=True)))
            readings[order] = datetime.combine(day, _time(match))
    if not readings:
        raise ValueError("there is no such date or time")
    if parts[1].isalpha() and "dmy" in readings:  # Nobody means 2031 by 31-Jan-24.
        return readings["dmy"]
    is_plain = len(parts[0]) == 4 or not "".join(parts).isdigit()
    return readings.popitem()[1] if is_plain else readings


def has_short_year(cell: object) -> bool:
    match = _DATETIME.fullmatch(cell.strip()) if isinstance(cell, str) else None
    return match is not None and len(match["c"]) < 4 and not match["a"][3:].isdigit()


def _day(d: str, m: str, y: str) -> datetime:
    if len(y) not in (2, 4) or len(d) > 2 or (len(m) > 2 and m.isdigit()):
        raise ValueError
    century = 0 if len(y) == 4 else 1900 if int(y) >= _FIRST_YEAR_OF_1900S else 2000
    named = (n for n, name in enumerate(_MONTHS.split(), 1) if name.startswith(m.lower()))
    return datetime(century + int(y), next(named, None) or int(m), int(d))


def _time(match: re.Match[str]) -> time:
    hour, minute, second, offset_hours, offset_minutes = (
        int(match[name] or 0)
        for name in ("hour", "minute", "second", "offset_hours", "offset_minutes")
    )
    if match["am_pm"]:
        if hour > 12:
            raise ValueError
        hour = hour % 12 + 12 * (match["am_pm"].lower() == "p")
    offset = timedelta(hours=offset_hours, minutes=offset_minutes) * (
        -1 if match["sign"] == "-" else 1
    )
    microsecond = int((match["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, minute, second, microsecond, timezone(offset) if offset else UTC)
