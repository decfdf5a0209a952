"""Finds the objects in which two properties break a relation that holds in the others."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from functions.present.outliers.quantities import NUMBER, Quantity, quantity_of
from functions.present.outliers.rarity import are_exceptions, are_mostly_distinct
from functions.present.outliers.rules import RATIO, rules_among
from functions.present.outliers.series import Pair, Series

_MOST_PROPERTIES = 6
_FEWEST_OBJECTS = 20
_FAULT = "values that do not fit together"


def check_relations(properties: Sequence[Series]) -> None:
    """Flag an end before its start, or a tax that is not the usual share of the price."""
    columns = list(_columns(properties))[:_MOST_PROPERTIES]
    for (first, quantity, olds), (second, other, news) in combinations(columns, 2):
        pairs = [Pair(card, olds[card], new) for card, new in news.items() if card in olds]
        if quantity is other and len(pairs) >= _FEWEST_OBJECTS:
            if quantity is NUMBER:
                _check_share(second, first.property, pairs)
            else:
                _check_order(second, first.property, pairs)


def _columns(properties: Sequence[Series]) -> Iterator[tuple[Series, Quantity, dict[int, float]]]:
    """Yield each property of numbers or dates that vary, with the usual values by their cards."""
    for series in properties:
        pairs = series.where(lambda pair: quantity_of(pair.after)).pairs
        quantities = {quantity_of(pair.after) for pair in pairs}
        if len(quantities) == 1 and (quantity := quantities.pop()):
            values = {pair.card: quantity.as_float(pair.after) for pair in pairs}
            if quantity is not NUMBER or are_mostly_distinct([*values.values()][:50]):
                yield series, quantity, values


def _check_share(series: Series, other: str, pairs: list[Pair]) -> None:
    rules = rules_among(pairs, NUMBER)
    rest = [pair for pair in pairs if not any(rule.holds_for(pair) for rule, _ in rules)]
    are_shares = all(rule.view is RATIO for rule, _ in rules)
    if are_shares and are_exceptions(len(rest), [len(followers) for _, followers in rules]):
        models = (max(followers, key=lambda pair: abs(pair.before)) for _, followers in rules)
        usual = " or ".join(f"{x.after / x.before:.3g}" for x in models)
        for pair in rest:
            own = f"{pair.after / pair.before:.3g} times" if pair.before else "not in step with"
            series.flag(pair, _FAULT, f"{own} its {other}, where the others are {usual} times")


def _check_order(series: Series, other: str, pairs: list[Pair]) -> None:
    earlier = [pair for pair in pairs if pair.after < pair.before]
    later = [pair for pair in pairs if pair.after > pair.before]
    for few, many, word in ((earlier, later, "before"), (later, earlier, "after")):
        if are_exceptions(len(few), [len(many)]):
            for pair in few:
                series.flag(pair, _FAULT, f"{word} its {other}, unlike the others")
