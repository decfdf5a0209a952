"""Finds the objects in which two properties break a relation that holds in the others."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from math import isclose
from operator import add, mul

from functions.present.outliers import faults
from functions.present.outliers.quantities import (
    NUMBER,
    Quantity,
    number_words,
    quantity_of,
    range_words,
)
from functions.present.outliers.rarity import are_exceptions, are_mostly_distinct, sample_of
from functions.present.outliers.rules import RATIO, rules_among
from functions.present.outliers.series import Pair, Series
from functions.present.outliers.tails import far_values

_MOST_PROPERTIES = 6
_FEWEST_OBJECTS = 20
_CENT = 0.011


def check_relations(properties: Sequence[Series]) -> None:
    """Flag an end before its start, a tax at an unusual rate, or a total that does not add up."""
    columns = list(_columns(properties))[:_MOST_PROPERTIES]
    for (first, quantity, olds), (second, other, news) in combinations(columns, 2):
        pairs = [Pair(card, olds[card], new) for card, new in news.items() if card in olds]
        if quantity is other and len(pairs) >= _FEWEST_OBJECTS:
            if quantity is NUMBER:
                _check_share(second, first.property, pairs)
            else:
                _check_order(second, first.property, pairs)
                _check_distance(second, first.property, pairs, quantity)
    numbers = [(series, values) for series, quantity, values in columns if quantity is NUMBER]
    for (first, xs), (second, ys), (third, zs) in permutations(numbers, 3):
        if first.property < second.property:
            rows = [
                (card, xs[card], ys[card], z) for card, z in zs.items() if card in xs and card in ys
            ]
            for word, combine in (("times", mul), ("plus", add)):
                _check_total(third, f"{first.property} {word} {second.property}", combine, rows)


def _check_total(
    series: Series,
    formula: str,
    combine: Callable[[float, float], float],
    rows: Sequence[tuple[int, float, float, float]],
) -> None:
    """Flag the few values that are not the sum or the product of two other properties."""

    def misses(among: Sequence[tuple[int, float, float, float]]) -> list[Pair]:
        pairs = (Pair(card, combine(x, y), z) for card, x, y, z in among)
        return [x for x in pairs if not isclose(x.before, x.after, rel_tol=1e-9, abs_tol=_CENT)]

    sample = sample_of(rows)
    if len(sample) < _FEWEST_OBJECTS or len(misses(sample)) * 2 > len(sample):
        return
    if are_exceptions(len(odd := misses(rows)), [len(rows) - len(odd)]):
        for pair in odd:
            words = f"{number_words(pair.after)}, where {formula} is {number_words(pair.before)}"
            series.flag(pair, faults.MISFIT, f"{words}. In the others they are equal")


def _columns(properties: Sequence[Series]) -> Iterator[tuple[Series, Quantity, dict[int, float]]]:
    """Yield each property of numbers or dates, with the usual values by their cards."""
    for series in properties:
        pairs = series.where(lambda pair: quantity_of(pair.after)).pairs
        quantities = {quantity_of(pair.after) for pair in pairs}
        if len(quantities) == 1 and (quantity := quantities.pop()):
            yield series, quantity, {pair.card: quantity.as_float(pair.after) for pair in pairs}


def _check_share(series: Series, other: str, pairs: list[Pair]) -> None:
    if not are_mostly_distinct([pair.before for pair in pairs[:50]]):
        return
    rules = rules_among(pairs, NUMBER)
    rest = [pair for pair in pairs if not any(rule.holds_for(pair) for rule, _ in rules)]
    are_shares = all(rule.view is RATIO for rule, _ in rules)
    if are_shares and are_exceptions(len(rest), [len(followers) for _, followers in rules]):
        models = (max(followers, key=lambda pair: abs(pair.before)) for _, followers in rules)
        usual = " or ".join(f"{x.after / x.before:.3g}" for x in models)
        for pair in rest:
            own = f"{pair.after / pair.before:.3g} times" if pair.before else "not in step with"
            series.flag(
                pair, faults.MISFIT, f"{own} its {other}, where the others are {usual} times"
            )


def _check_order(series: Series, other: str, pairs: list[Pair]) -> None:
    earlier = [pair for pair in pairs if pair.after < pair.before]
    later = [pair for pair in pairs if pair.after > pair.before]
    for few, many, word in ((earlier, later, "before"), (later, earlier, "after")):
        if are_exceptions(len(few), [len(many)]):
            for pair in few:
                series.flag(pair, faults.MISFIT, f"{word} its {other}, unlike the others")


def _check_distance(series: Series, other: str, pairs: list[Pair], quantity: Quantity) -> None:
    """Flag the dates that are much further from another of their object's than is usual."""
    distances = [round(pair.after - pair.before, 4) for pair in pairs]
    far = far_values(distances)
    usual = range_words((each for each in distances if each not in far), quantity.difference_words)
    for pair, distance in zip(pairs, distances, strict=True):
        if distance in far and abs(distance) >= 1:
            words = f"{quantity.difference_words(distance)} from its {other}"
            series.flag(pair, faults.MISFIT, f"{words}, where the others are {usual}")
