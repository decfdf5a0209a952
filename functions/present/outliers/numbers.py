"""Finds the odd ones among numbers, dates or times."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from math import inf, log
from statistics import median

from functions.present.outliers import faults
from functions.present.outliers.quantities import NUMBER, Quantity, quantity_of, range_words
from functions.present.outliers.rarity import (
    FEWEST_COMPARED,
    HANDFUL,
    are_exceptions,
    most_rare,
    repeated_values,
    sample_of,
    very_few,
)
from functions.present.outliers.rules import (
    RATIO,
    Rule,
    View,
    difference_view,
    rules_among,
    unit_of,
    value_view,
)
from functions.present.outliers.series import Manner, Measure, Pair, Series
from functions.present.outliers.tails import (
    far_values,
    has_rare_negatives,
    off_the_scale,
    spread_of,
)

_ROUNDED_PLACES = (2, 4)
"""To how many decimal places amounts and rates are usually rounded."""
_CLEAR_MAJORITY = 2 / 3
_DRASTIC = 10
"""A change that is this many times as large as the usual one is odd, even if it has company."""


def check_quantities(series: Series, quantity: Quantity) -> None:
    """Check a series whose new values are all of one quantity."""
    as_float = quantity.as_float
    pairs = [
        Pair(card, as_float(old) if quantity_of(old) is quantity else None, as_float(new), place)
        for card, old, new, place in series.pairs
    ]
    series = replace(series, pairs=pairs)
    edited = series.where(lambda pair: pair.before is not None)
    view, by_rule = value_view(quantity), False
    if len(edited.pairs) >= max(FEWEST_COMPARED, len(pairs) / 2):
        view, by_rule = _check_changes(edited, quantity)
        _check_values(series, quantity, [pair for pair in pairs if pair.before is None])
    else:
        _check_values(series, quantity, pairs)
    if quantity is NUMBER:
        _check_negatives(series)
        _check_rounding(series)
    points = [(pair, value) for pair in pairs if (value := _measured(view, pair)) is not None]
    measure = Measure(
        series.name, series.property, view.is_of_change, points, view.words_for, by_rule
    )
    series.findings.measures.append(measure)


def _measured(view: View, pair: Pair) -> float | None:
    return None if pair.before is None and view.is_of_change else view.of(pair)


def _check_changes(series: Series, quantity: Quantity) -> tuple[View, bool]:
    """Flag the changes that break a rule or lie far off.

    Return the view that shows them best, and whether the others follow rules.
    """
    rules = rules_among(series.pairs, quantity)
    for rule, followers in rules:
        series.note(followers, Manner("rule", rule.words))
    rest = [pair for pair in series.pairs if not any(rule.holds_for(pair) for rule, _ in rules)]
    are_few = are_exceptions(len(rest), [len(followers) for _, followers in rules])
    if are_few:
        others = " or ".join(rule.brief for rule, _ in rules)
        _flag_exceptions(series, rest, rules[0][0], f"the others are {others}", quantity)
    if rules:
        main, followers = rules[0]
        drastic = _drastic(series.pairs, main, followers)
        _flag_exceptions(series, drastic, main, f"most are {main.brief}", quantity)
    if are_few:
        return rules[0][0].view, True
    view = _steadiest_view(series.pairs, quantity)
    if view.is_of_change:
        _check_sizes(series, view, quantity, rest)
    else:
        _check_values(series, quantity, rest)
    return view, False


def _drastic(pairs: Sequence[Pair], rule: Rule, followers: Sequence[Pair]) -> list[Pair]:
    """Where a rule holds for a clear majority, return the changes far larger or the other way.

    They can be too many to be exceptions, and may follow a rule of their own.
    """
    if not rule.view.is_of_change or len(followers) < len(pairs) * _CLEAR_MAJORITY:
        return []

    def size(pair: Pair) -> float:
        value = rule.view.of(pair)
        return 0 if value is None else value - rule.view.unchanged

    usual = median(map(size, sample_of(followers)))
    others = (pair for pair in pairs if not rule.holds_for(pair))
    return [pair for pair in others if usual and not 0 <= size(pair) / usual < _DRASTIC]


def _flag_exceptions(
    series: Series, exceptions: Sequence[Pair], main: Rule, contrast: str, quantity: Quantity
) -> None:
    """Flag changes that break the rules, measured as the main rule measures them."""
    view = main.view
    usual = median(x for x in map(view.of, sample_of(series.pairs)) if x is not None)
    for pair in exceptions:
        value = view.of(pair)
        if value is not None and main.brief != main.words:
            words = view.words_for(value)
        else:
            words = (
                f"from {quantity.value_words(pair.before)} to {quantity.value_words(pair.after)}"
            )
        distance = inf if value is None else abs(value - usual)
        series.flag(pair, faults.OTHER_CHANGE, f"{words}, where {contrast}", distance)


def _steadiest_view(pairs: Sequence[Pair], quantity: Quantity) -> View:
    """Return the view in which changes that follow no rule vary least."""
    sample = sorted(sample_of(pairs), key=lambda pair: abs(pair.before))
    differences = [pair.after - pair.before for pair in sample]
    if spread_of([pair.after for pair in sample]) <= 1.1 * spread_of(differences):
        return value_view(quantity)
    ratios = [x.after / x.before for x in sample if x.before and x.after / x.before > 0]
    has_ratios = quantity is NUMBER and len(ratios) >= len(sample) - most_rare(len(sample))
    if has_ratios and _drift([each - 1 for each in ratios]) < _drift(differences):
        return RATIO
    return difference_view(quantity)


def _drift(changes: Sequence[float]) -> float:
    """Return how much the size of changes differs between the first half and the second."""
    half = len(changes) // 2
    first, second = (median(map(abs, each)) for each in (changes[:half], changes[half:]))
    return abs(log(first / second)) if first and second else inf


def _check_sizes(series: Series, view: View, quantity: Quantity, suspects: Sequence[Pair]) -> None:
    """Flag the suspects that change by far more or less than the others, or the other way."""
    sizes = [each for each in map(view.of, series.pairs) if each is not None]
    far, still = far_values(sizes), view.unchanged
    for sign in (1, -1):
        contrary = [each for each in sizes if sign * (each - still) < 0]
        are_few = len(contrary) <= min(HANDFUL, len(sizes) // 20)
        if are_few or has_rare_negatives([sign * (each - still) for each in sizes]):
            far.update(contrary)
    _flag_far(series, view, far, suspects, quantity.least_difference)
    if quantity is NUMBER:
        _check_zeros(series, suspects)
        was_zero = [pair for pair in suspects if view.of(pair) is None]
        _check_values(series, quantity, was_zero)
        _check_repeats(series, quantity, suspects)


def _check_values(series: Series, quantity: Quantity, suspects: Sequence[Pair]) -> None:
    """Flag the suspects whose new value is far from the others', whatever it was before."""
    if not suspects:
        return
    values = [pair.after for pair in series.pairs]
    positive = [each for each in values if each > 0]
    if quantity is NUMBER and len(positive) >= len(values) - most_rare(len(values)):
        far = far_values(positive, are_amounts=True)
        far |= {each for each in far_values(values) if each <= 0}
        if has_rare_negatives(values):
            far |= {each for each in values if each < 0}
        if _is_zero_odd(positive):
            far.add(0)
    elif quantity is NUMBER and values.count(0) > most_rare(len(values)):
        # Beside many zeros, as among discounts, any other value would seem far off.
        far = far_values([each for each in values if each], are_amounts=min(values) == 0)
        if len(values) - values.count(0) <= most_rare(len(values)):
            far = set(values) - {0}
    else:
        far = far_values(values)
    if quantity is NUMBER:
        far |= off_the_scale(values)
    _flag_far(series, value_view(quantity), far, suspects, quantity.least_difference)
    if quantity is NUMBER:
        _check_repeats(series, quantity, suspects)


def _flag_far(
    series: Series, view: View, far: set[float], suspects: Sequence[Pair], least: float
) -> None:
    values = (_measured(view, pair) for pair in series.pairs)
    usual = sorted(each for each in values if each is not None and each not in far)
    if not (far and usual):
        return
    fault = faults.OTHER_CHANGE if view.is_of_change else faults.FAR_VALUE
    for pair in suspects:
        if (value := view.of(pair)) is not None and value in far:
            at = bisect(usual, value)
            neighbours = usual[max(at - 1, 0) : at + 1]
            if (distance := min(abs(value - each) for each in neighbours)) > least:
                # A value can lie between two clusters, and so within the others' range.
                others = range_words((usual[0], usual[-1]), view.words_for)
                if neighbours[1:]:
                    others = "{} or less, or {} or more".format(*map(view.words_for, neighbours))
                words = f"{view.words_for(value)}, where the others are {others}"
                series.flag(pair, fault, words, distance)


def _is_zero_odd(positive: Sequence[float]) -> bool:
    """Return whether zero is well below these values, as it is for prices and not for counts."""
    return min(positive) > 4 * min(unit_of(positive), 1)


def _check_zeros(series: Series, suspects: Sequence[Pair]) -> None:
    positive = [pair.after for pair in series.pairs if pair.after > 0]
    if are_exceptions(len(series.pairs) - len(positive), [len(positive)]) and _is_zero_odd(
        positive
    ):
        for pair in suspects:
            if pair.after == 0:
                series.flag(pair, faults.FAR_VALUE, "becomes 0, where the others stay above it")


def _check_negatives(series: Series) -> None:
    """Flag the few values that fall below zero, even if they follow the others' rule."""
    negative = [pair for pair in series.pairs if pair.after < 0]
    none_was = all(pair.before is not None and pair.before >= 0 for pair in series.pairs)
    if none_was and are_exceptions(len(negative), [len(series.pairs) - len(negative)]):
        for pair in negative:
            series.flag(
                pair, faults.FAR_VALUE, "becomes negative, where the others do not", -pair.after
            )


def _check_rounding(series: Series) -> None:
    """Flag a very few values with more decimal places than any of the others has."""
    places = [_decimal_places(pair.after) for pair in series.pairs]
    for most in _ROUNDED_PLACES:
        odd = [pair for pair, count in zip(series.pairs, places, strict=True) if count > most]
        if len(odd) <= very_few(len(places)):
            for pair in odd:
                if _decimal_places(pair.before or 0) <= most:
                    words = f"not rounded, where the others have at most {most} decimal places"
                    series.flag(pair, faults.OTHER_ROUNDING, words)
            return


def _decimal_places(number: float) -> int:
    """Return how many decimal places a number has, apart from the errors of floats."""
    return -int(Decimal(f"{number:.12g}").as_tuple().exponent)


def _check_repeats(series: Series, quantity: Quantity, suspects: Sequence[Pair]) -> None:
    repeated = repeated_values([pair.after for pair in series.pairs])
    for pair in suspects:
        if pair.after and pair.after in repeated:
            words = f"{repeated[pair.after]:,} have {quantity.value_words(pair.after)}"
            series.flag(pair, faults.REPEATED_VALUE, f"{words}, where the others differ")
