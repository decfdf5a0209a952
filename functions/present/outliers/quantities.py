"""Numbers, dates and times as plain floats, and those floats as words."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from math import isfinite
from typing import Any, NamedTuple

from ontology.errors import counted

_LARGEST = 1e150
"""Larger numbers count as this one, so that no difference or ratio overflows."""
_IDENTIFIER = re.compile(r"(?:^|_)(?:id|key|code|no|number|zip)$|[a-z]I[dD]$")
_LARGEST_EXACT = 2**53
"""A float cannot tell all the integers apart that are larger than this."""
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = timedelta(days=1)
_SPANS = {"day": 1, "hour": 24, "minute": 24 * 60, "second": 24 * 60 * 60}


class Quantity(NamedTuple):
    """A kind of value that can be subtracted. Dates and times are measured in days."""

    as_float: Callable[[Any], float]
    value_words: Callable[[float], str]
    size_words: Callable[[float], str]
    """Words the size of a difference."""
    least_difference: float = 0
    """Values that vary are no outliers if they are this near to the usual ones."""

    def difference_words(self, difference: float) -> str:
        return f"{'-' if difference < 0 else '+'}{self.size_words(abs(difference))}"


def number_words(number: float) -> str:
    if abs(number) >= 1e15 or 0 < abs(number) < 1:
        return f"{number:.4g}"
    return f"{number + 0:,.{2 if abs(number) >= 100 else 4}f}".rstrip("0").removesuffix(".")


def percent_words(ratio: float) -> str:
    """Return the ratio of a new value to an old one as a change, such as "+5%"."""
    percent = (ratio - 1) * 100
    size = round(abs(percent)) if abs(percent) >= 100 else float(f"{abs(percent):.3g}")
    return f"{'-' if percent < 0 else '+'}{number_words(size)}%"


def range_words(values: Iterable[float], words_for: Callable[[float], str]) -> str:
    """Return the lowest and highest value, as in "100 to 399", or one if they read the same."""
    ordered = sorted(values)
    low, high = words_for(ordered[0]), words_for(ordered[-1])
    return low if low == high else f"{low} to {high}"


def _duration_words(days: float) -> str:
    for noun, per_day in _SPANS.items():
        if (count := round(float(days * per_day), 2)) >= 1:
            return counted(int(count), noun) if count.is_integer() else f"{count:,} {noun}s"
    return "under a second" if days else "0 days"


def _number_as_float(number: float | Decimal) -> float:
    if not -_LARGEST < number < _LARGEST:
        return _LARGEST if number > 0 else -_LARGEST
    value = float(number)
    return value if abs(value) > 1 / _LARGEST else 0.0


def _moment_as_float(moment: datetime) -> float:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / _DAY


def _moment_words(days: float) -> str:
    first, last = (_moment_as_float(each) for each in (datetime.min, datetime(9999, 12, 31)))
    moment = _EPOCH + timedelta(seconds=round(min(max(days, first), last) * _SPANS["second"]))
    return f"{moment.date()} {moment:%H:%M} UTC"


NUMBER = Quantity(_number_as_float, number_words, number_words)
DATE = Quantity(date.toordinal, lambda day: str(date.fromordinal(round(day))), _duration_words)
TIMESTAMP = Quantity(_moment_as_float, _moment_words, _duration_words, least_difference=1 / 25)


def quantity_of(value: object) -> Quantity | None:
    """Return the kind of a finite number, a date or a time, and None for any other value."""
    match value:
        case bool():
            return None
        case int():
            return NUMBER
        case float():
            return NUMBER if isfinite(value) else None
        case Decimal():
            return NUMBER if value.is_finite() else None
        case datetime():
            return TIMESTAMP
        case date():
            return DATE
    return None


def is_identifier(name: str, value: object) -> bool:
    """Return whether a property's value is an integer that names something, and has no size."""
    return type(value) is int and (abs(value) > _LARGEST_EXACT or bool(_IDENTIFIER.search(name)))


def change_between(before: object, after: object) -> tuple[float, str] | None:
    """Return the size of a change, with its words: in percent for numbers, and else in days."""
    quantity = quantity_of(before)
    if quantity is None or quantity is not quantity_of(after):
        return None
    old, new = quantity.as_float(before), quantity.as_float(after)
    if quantity is not NUMBER:
        return new - old, quantity.difference_words(new - old)
    if not old:
        return (new and new * float("inf")), f"{quantity.difference_words(new)} from 0"
    # A debt that grows by 5% is +5%, as in the rules. Across zero, the sign is the direction.
    share = (new - old) / (old if new * old > 0 else abs(old))
    return share * 100, percent_words(1 + share)
