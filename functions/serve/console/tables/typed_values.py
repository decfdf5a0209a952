"""Reads the value that a person has typed into a filter. Its errors are in plain words."""

import calendar
import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from ontology.errors import InvalidValue, listing
from ontology.query.folding import folded
from ontology.schema.properties import Property
from ontology.transfer.reading.dates import read_datetime
from ontology.transfer.reading.numbers import read_number
from ontology.values import as_text, read_boolean

_YEAR_OR_MONTH = re.compile(r"([0-9]{4})(?:[-/]([0-9]{1,2}))?")
_CLOCK = re.compile(r"(?<![-+\d])\d\d?:\d\d(?P<seconds>:\d\d(?:[.,](?P<fraction>\d+))?)?")
_ZONE_AFTER_DAY = re.compile(r"(?i)(.+?)\s+((?:utc|gmt)?[-+]\d\d?(?::?\d\d)?|utc|gmt)")
_MICROSECOND = timedelta(microseconds=1)
_MOST_CHOICES_NAMED = 20


class Ambiguous(InvalidValue):
    """Raised for a date or a number that can be read in more than one way."""


def values_in(typed: str, subject: Property) -> list[Any]:
    """Return the values of this property that a text stands for. There is at least one."""
    kind = subject.kind
    if kind.choices:
        return _choices(typed, subject)
    try:
        if kind.is_number:
            number = _number(typed, subject)
            subject.operand(number)  # Raises if the property could not be compared with it.
            return [number]
        return [read_boolean(typed) if kind.family == "boolean" else subject.operand(typed)]
    except Ambiguous:
        raise
    except (ValueError, ArithmeticError):
        examples = {"boolean": "yes or no", "date": "dates such as 2026-03-31"}
        held = "numbers" if kind.is_number else examples.get(kind.family, "long identifiers")
        raise InvalidValue(f"{subject.name} holds {held}, so it cannot be “{typed}”.") from None


def key_in(typed: str, key: Property) -> Any:
    """Return the primary key that a text spells exactly."""
    try:
        return key.parse_text(typed)
    except InvalidValue:
        raise InvalidValue(f"No {key.owner} can have the key “{typed}”.") from None


def period_in(typed: str, subject: Property) -> tuple[date, date]:
    """Return the first and last value of the year, month, day, minute or second that is typed."""
    try:
        first, last = _period(typed)
        if subject.kind.family == "date":
            return first.date(), last.date()
        return first.astimezone(UTC), last.astimezone(UTC)
    except Ambiguous:
        raise
    except (ValueError, OverflowError):
        example = (
            "2026-03-31" if subject.kind.family == "date" else "2026-03-31 or 2026-03-31 14:30"
        )
        raise InvalidValue(
            f"{subject.name} holds dates, and “{typed}” is not one. Write it like {example}."
        ) from None


def _choices(typed: str, subject: Property) -> list[Any]:
    choices = subject.kind.choices
    spellings = {each: (as_text(each), getattr(each, "name", "")) for each in choices}
    if meant := [each for each in choices if folded(typed) in map(folded, spellings[each])]:
        return meant
    known = listing([as_text(each) for each in choices], _MOST_CHOICES_NAMED)
    raise InvalidValue(f"{subject.name} cannot be “{typed}”. It is one of these: {known}.")


def _number(typed: str, subject: Property) -> Any:
    readings = read_number(typed)
    if not isinstance(readings, dict):
        return readings
    smallest, *others = sorted(set(readings.values()), key=abs)
    if not others:
        return smallest
    if subject.kind.family == "integer":  # A whole number has no decimals to set apart.
        return others[0]
    if "," not in typed:  # The table itself shows a point before the decimals.
        return readings["."]
    raise Ambiguous(
        f"“{typed}” could be {others[0]} or {smallest}, since a comma can set apart thousands or "
        "decimals. Write it without the comma."
    )


def _period(typed: str) -> tuple[datetime, datetime]:
    if match := _YEAR_OR_MONTH.fullmatch(typed):
        year, first_month, last_month = int(match[1]), int(match[2] or 1), int(match[2] or 12)
        last_day = date(year, last_month, calendar.monthrange(year, last_month)[1])
        return datetime(year, first_month, 1, tzinfo=UTC), datetime.combine(last_day, time.max, UTC)
    zoned_day = None if _CLOCK.search(typed) else _ZONE_AFTER_DAY.fullmatch(typed)
    start = _moment(f"{zoned_day[1]} 00:00 {zoned_day[2]}" if zoned_day else typed)
    return start, start + (_precision(typed) - _MICROSECOND)


def _moment(typed: str) -> datetime:
    """Return the time at which a typed day or time starts. With no zone, it is in UTC."""
    readings = read_datetime(typed)
    first, *others = sorted(set(readings.values())) if isinstance(readings, dict) else [readings]
    if others:
        days = " or ".join(f"{each.day} {each:%B %Y}" for each in (first, *others))
        raise Ambiguous(
            f"“{typed}” could be {days}, since countries put the day and the month in different "
            f"orders. Write the whole year first, as in {first:%Y-%m-%d}."
        )
    return first if first.tzinfo else first.replace(tzinfo=UTC)


def _precision(typed: str) -> timedelta:
    """Return the length of the smallest unit in a typed time."""
    if not (clock := _CLOCK.search(typed)):
        return timedelta(days=1)
    if not clock["seconds"]:
        return timedelta(minutes=1)
    return max(timedelta(seconds=1) / 10 ** len((clock["fraction"] or "")[:6]), _MICROSECOND)
