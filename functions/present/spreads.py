"""Counts a group's numbers or dates into the columns of a small plot."""

from collections.abc import Iterator, Sequence
from statistics import median_low

from functions.present.grouping import Group
from functions.present.outliers.quantities import range_words
from functions.present.outliers.rarity import sample_of
from functions.present.outliers.series import Measure
from functions.present.outliers.tails import compressed
from functions.present.overview import Spread
from ontology.errors import listing

_COLUMNS = 48
_MOST_SPREADS = 3


def spreads_of(groups: Sequence[Group], only: str = "") -> list[Spread]:
    """Return a few plots of these groups' usual values, each beside the odd ones of its property.

    Plots with odd values come first. `only` names one type and property, as in "Product.price".
    """
    usual = {card.position for group in groups if not group.stands_out for card in group.cards}
    found = sorted(_values(groups, usual, only), key=lambda each: not each[2])
    return [_spread(*each) for each in found[:_MOST_SPREADS]]


def _values(
    groups: Sequence[Group], positions: set[int], only: str
) -> Iterator[tuple[Measure, list[float], list[float]]]:
    """Yield each measure that is worth a plot, with its usual values and its odd ones."""
    cohorts = {(x.cards[0].kind, x.cards[0].change.type): x.findings for x in groups}
    for (_, type_name), findings in cohorts.items():
        for measure in findings.measures:
            if only and only != f"{type_name}.{measure.property}":
                continue
            usual = [value for pair, value in measure.points if pair.card in positions]
            odd = [x for pair, x in measure.points if findings.is_odd(measure.property, pair)]
            if usual and (odd or measure.words_for(min(usual)) != measure.words_for(max(usual))):
                yield measure, usual, odd


def _spread(measure: Measure, usual: list[float], odd: list[float]) -> Spread:
    low, middle, high = min(usual + odd), median_low(usual), max(usual + odd)
    # What rounding does to values that follow a rule should not look like a spread.
    is_pile = measure.follows_rules or min(usual) == max(usual)
    scale = compressed(sample_of(usual), (high - low) / 10 if is_pile else 0)
    start, length = scale(low), scale(high) - scale(low)

    def column(value: float) -> int:
        return round((scale(value) - start) / length * (_COLUMNS - 1)) if length else 0

    def counts(values: list[float]) -> list[int]:
        found = [0] * _COLUMNS
        for value in values:
            found[column(value)] += 1
        return found

    marks = [middle if column(each) == column(middle) else each for each in (low, middle, high)]
    labels = [(column(each), measure.words_for(each)) for each in marks]
    # A character is about as wide as a column, and the middle label reaches out both ways.
    room = 1.5 * max(len(words) for _, words in labels)
    if not room < column(middle) < _COLUMNS - room:
        del labels[1]
    title = f"{'Change in' if measure.is_of_change else 'Values of'} {measure.name}"
    return Spread(title, counts(usual), counts(odd), labels, _words(measure, usual, odd))


def _words(measure: Measure, usual: list[float], odd: list[float]) -> str:
    words = f"{len(usual):,} at {range_words(usual, measure.words_for)}"
    values = [*dict.fromkeys(map(measure.words_for, sorted(odd)))]
    return f"{words}; {len(odd):,} odd, at {listing(values, separator='; ')}" if odd else words
