"""Finds the rules that many changes of a number or a date follow, such as "up 5%"."""

from calendar import monthrange
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from math import floor, isclose, log10
from statistics import median, median_low
from typing import NamedTuple

from functions.present.outliers.quantities import DATE, NUMBER, Quantity, percent_words
from functions.present.outliers.rarity import (
    FEWEST_COMPARED,
    HANDFUL,
    commonest,
    most_rare,
    sample_of,
)
from functions.present.outliers.series import Pair
from ontology.errors import counted

_MOST_RULES = 6
_UNITS = (1000, 500, 100, 50, 10, 5, 1, 0.5, 0.25, 0.1, 0.05, 0.01, 1e-3, 1e-4, 1e-5, 1e-6)
_ROUNDINGS = (0, -0.5, 0.5)
"""By how many units a rounded value misses on average: to the nearest, down and up."""
_SLACK = 0.56
"""How many units it may be from that. Over a half allows for prices that end in .95 or .99."""
_UNIT_SAMPLE = 40
_FLOAT_ERROR = 1e-14
_LARGEST_NOISE = 1e-3
"""The share of a difference that may be put down to the errors of floats."""
_NOTICEABLE = 0.01
"""If rounding moves a value by more than this share, the rule says that it is rounded."""


class View(NamedTuple):
    """A way to measure a change: by the new value, the difference or the ratio."""

    of: Callable[[Pair], float | None]
    words_for: Callable[[float], str]
    is_of_change: bool = True
    unchanged: float = 0
    """What it gives for a value that stays as it is."""


class Rule(NamedTuple):
    """A way to get a new value from an old one."""

    words: str
    """As in "up 5%"."""
    brief: str
    """It follows "the others are", as in "+5%"."""
    view: View
    holds_for: Callable[[Pair], bool]


RATIO = View(lambda x: x.after / x.before if x.before else None, percent_words, unchanged=1)


def value_view(quantity: Quantity) -> View:
    return View(lambda pair: pair.after, quantity.value_words, is_of_change=False)


def difference_view(quantity: Quantity) -> View:
    return View(_difference, quantity.difference_words)


def rules_among(pairs: Sequence[Pair], quantity: Quantity) -> list[tuple[Rule, list[Pair]]]:
    """Return the rules that many pairs follow, each with its pairs. Together they cover most."""
    found: list[tuple[Rule, list[Pair]]] = []
    rest, fewest = pairs, max(most_rare(len(pairs)), HANDFUL) + 1
    while len(rest) >= fewest and len(found) < _MOST_RULES:
        rule = _best_rule(sample_of(rest), quantity)
        followers = list(filter(rule.holds_for, rest))
        if len(followers) < fewest:
            break
        found.append((rule, followers))
        rest = [pair for pair in rest if not rule.holds_for(pair)]
    return found if len(rest) * 2 <= len(pairs) else []


def unit_of(values: Sequence[float]) -> float:
    """Return the largest step, such as a cent, to which nearly all the values are rounded."""
    distinct = [*dict.fromkeys(sample_of(values))][:_UNIT_SAMPLE]
    are_many = len(distinct) >= FEWEST_COMPARED  # A few values can share a remainder by chance.
    for unit in _UNITS:
        remainders = Counter(_remainder(each, unit) for each in distinct)
        fitting = max(remainders.values()) if are_many else remainders[0]
        if fitting >= 0.85 * len(distinct) and (are_many or unit <= 1):
            return unit
    return 0


def _remainder(value: float, unit: float) -> float:
    return round(value / unit % 1, 3) % 1


def _best_rule(pairs: Sequence[Pair], quantity: Quantity) -> Rule:
    """Return the rule that most pairs follow, or the simplest of several."""
    scored = []
    for rule in _candidates(pairs, quantity):
        scored.append((sum(map(rule.holds_for, pairs)), rule))
        if scored[-1][0] == len(pairs):
            break
    return max(scored, key=lambda each: each[0])[1]


def _candidates(pairs: Sequence[Pair], quantity: Quantity) -> Iterator[Rule]:
    """Yield the best rule of each form, with the simplest first."""
    yield _fixed(pairs, quantity)
    yield _shift(pairs, quantity)
    if quantity is DATE:
        yield from _calendar_shifts(pairs)
    if quantity is NUMBER:
        unit = unit_of([pair.after for pair in pairs])
        yield from _roundings(pairs, unit)
        for offset in _ROUNDINGS:
            yield from _factors(pairs, unit, offset * unit)
        yield from _lines(pairs, unit)


def _difference(pair: Pair) -> float:
    return float(pair.after - pair.before)


def _error(pair: Pair) -> float:
    return float(_FLOAT_ERROR * (abs(pair.before) + abs(pair.after)))


def _fixed(pairs: Sequence[Pair], quantity: Quantity) -> Rule:
    values, near = [pair.after for pair in pairs], quantity.least_difference
    value = median_low(values) if near else commonest(values)
    is_exact = all(each == value or abs(each - value) > near for each in values)
    words = f"{'' if is_exact else 'about '}{quantity.value_words(value)}"
    view = value_view(quantity)
    return Rule(f"set to {words}", words, view, lambda pair: abs(pair.after - value) <= near)


def _shift(pairs: Sequence[Pair], quantity: Quantity) -> Rule:
    rounded = commonest(f"{_difference(pair):.7g}" for pair in pairs)
    model = next(pair for pair in pairs if f"{_difference(pair):.7g}" == rounded)
    step, size = _difference(model), quantity.size_words(abs(_difference(model)))
    if quantity is NUMBER:
        words = f"{'up' if step > 0 else 'down'} by {size}"
    else:
        words = f"{size} {'later' if step > 0 else 'earlier'}"

    def holds_for(pair: Pair) -> bool:
        allowed = min(_error(pair) + _error(model), abs(step) * _LARGEST_NOISE)
        return abs(_difference(pair) - step) <= allowed

    return Rule(
        words,
        quantity.difference_words(step),
        difference_view(quantity),
        holds_for,
    )


def _calendar_shifts(pairs: Sequence[Pair]) -> Iterator[Rule]:
    if months := commonest(map(_whole_months, pairs)):
        size = counted(abs(months), "month") if months % 12 else counted(abs(months) // 12, "year")
        words = f"{size} {'later' if months > 0 else 'earlier'}"
        yield Rule(words, words, difference_view(DATE), lambda x: _whole_months(x) == months)


def _whole_months(pair: Pair) -> int | None:
    """Return by how many months a date moves, if it keeps its day as far as the month allows."""
    old, new = date.fromordinal(pair.before), date.fromordinal(pair.after)
    is_last = new.day == monthrange(new.year, new.month)[1]
    was_last = old.day == monthrange(old.year, old.month)[1]
    if new.day == old.day or (is_last and (was_last or old.day > new.day)):
        return (new.year - old.year) * 12 + new.month - old.month
    return None


def _roundings(pairs: Sequence[Pair], unit: float) -> Iterator[Rule]:
    if unit_of([pair.before for pair in pairs]) < unit < median(abs(x.after) for x in pairs):
        view = difference_view(NUMBER)
        yield Rule("rounded", "only rounded", view, lambda pair: abs(_difference(pair)) < unit)


def _factors(pairs: Sequence[Pair], unit: float, offset: float) -> Iterator[Rule]:
    """Yield the factor that gives the most new values, once its results are rounded to `unit`."""
    ranges = [
        sorted(
            (x.after - offset + sign * (unit * _SLACK + _error(x))) / x.before for sign in (-1, 1)
        )
        for x in pairs
        if x.before
    ]
    if not ranges:
        return
    low, high = _most_shared(ranges)
    factor = _roundest(low, high)

    remainder = commonest(_remainder(pair.after, unit) for pair in pairs) if unit else 0

    def holds_for(pair: Pair) -> bool:
        miss, error = (
            pair.after - factor * pair.before,
            _error(pair) + (high - low) * abs(pair.before),
        )
        if unit > 1 and _remainder(pair.after, unit) != remainder:
            # It is not rounded as coarsely as the others, so that cannot excuse it.
            return bool(abs(miss) <= unit_of([pair.after]) * _SLACK + error)
        return bool(abs(miss - offset) <= unit * _SLACK + error)

    # Where rounding is about as large as the changes, some factor would fit many by chance.
    fitting = list(filter(holds_for, pairs))
    sizes = [abs(_difference(pair)) for pair in fitting]
    if not fitting or high - low >= abs(factor - 1) / 5 or _is_ambiguous(fitting):
        return
    if len(sizes) >= len(pairs) - most_rare(len(pairs)) or median(sizes) >= 8 * unit:
        yield Rule(_factor_words(factor, fitting), percent_words(factor), RATIO, holds_for)


def _factor_words(factor: float, pairs: Sequence[Pair]) -> str:
    words = f"multiplied by {factor:.6g}"
    if 0.05 < factor < 3:
        words = f"{'up' if factor > 1 else 'down'} {percent_words(factor)[1:]}"
    is_rounded = any(not isclose(x.after, factor * x.before, rel_tol=_NOTICEABLE) for x in pairs)
    return f"{words} and rounded" if is_rounded else words


def _is_ambiguous(pairs: Sequence[Pair]) -> bool:
    """Return whether many old values each lead to several new ones, which no factor does."""
    return len({(x.before, x.after) for x in pairs}) > 1.2 * len({x.before for x in pairs})


def _lines(pairs: Sequence[Pair], unit: float) -> Iterator[Rule]:
    """Yield a factor with an added amount, as from Celsius to Fahrenheit, if nearly all fit it."""
    ordered = sorted(pairs, key=lambda pair: pair.before)
    far_apart = zip(ordered, ordered[len(ordered) // 2 :], strict=False)
    slopes = [
        (b.after - a.after) / (b.before - a.before) for a, b in far_apart if b.before != a.before
    ]
    slope = float(f"{median(slopes or [0]):.4g}")
    added = median(pair.after - slope * pair.before for pair in pairs)

    def holds_for(pair: Pair) -> bool:
        allowed = unit + abs(slope * pair.before) / 1000
        return bool(abs(pair.after - slope * pair.before - added) <= allowed)

    is_telling = abs(added) > 10 * unit and slope not in (0, 1)
    if is_telling and sum(map(holds_for, pairs)) >= len(pairs) - most_rare(len(pairs)):
        amount = NUMBER.size_words(float(f"{abs(added):.3g}"))
        words = f"multiplied by about {slope:g}, {'plus' if added > 0 else 'minus'} {amount}"
        yield Rule(words, words, RATIO, holds_for)


def _most_shared(ranges: Sequence[Sequence[float]]) -> tuple[float, float]:
    """Return the stretch that lies within the most ranges."""
    ends = sorted((end, is_high) for each in ranges for is_high, end in enumerate(each))
    depth, deepest, at = 0, 0, 0
    for index, (_, is_high) in enumerate(ends):
        depth += -1 if is_high else 1
        if depth > deepest:
            deepest, at = depth, index
    return ends[at][0], ends[at + 1][0]


def _roundest(low: float, high: float) -> float:
    """Return the number with the fewest digits between two others."""
    middle = (low + high) / 2
    first = -floor(log10(abs(middle) or 1))
    rounded = (round(middle, digits) for digits in range(first, first + 15))
    return next((each for each in rounded if low <= each <= high), middle)
