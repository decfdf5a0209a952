"""Decides, by counting, which values are rare and which are common."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

Value = TypeVar("Value", bound=Hashable)
Item = TypeVar("Item")

FEWEST_COMPARED = 8
"""Fewer values than this say too little about what is usual."""
HANDFUL = 3
_RARE_SHARE = 0.15
_LEAD = 5
"""Each common value is at least this many times as frequent as all the rare ones together."""
_MOSTLY_DISTINCT = 0.7
_SAMPLE = 400


def most_rare(total: int) -> int:
    """Return how many of so many items can be exceptions. Any more are a group of their own."""
    return max(min(HANDFUL, total // 4), int(total * _RARE_SHARE))


def very_few(total: int) -> int:
    """Return how many items can be exceptions in a respect in which right data often differ."""
    return min(most_rare(total), max(HANDFUL, total // 30))


def are_exceptions(count: int, common_counts: Sequence[int]) -> bool:
    """Return whether so many items are few beside each of the classes that hold the others.

    Where the classes just get smaller and smaller, as countries do, the smallest are no exceptions.
    """
    if not common_counts or count > most_rare(count + sum(common_counts)):
        return False
    return len(common_counts) == 1 or count * _LEAD <= min(common_counts) >= 2 * _LEAD


def rare_values(values: Iterable[Value]) -> set[Value]:
    """Return the values that are exceptions. There are none if most values differ, as keys do."""
    ranked = Counter(values).most_common()
    rest = total = sum(count for _, count in ranked)
    common_counts: list[int] = []
    for index, (_, count) in enumerate(ranked):
        if count <= HANDFUL or total < FEWEST_COMPARED:
            break
        rest -= count
        common_counts.append(count)
        next_count = ranked[index + 1][1] if rest else 0
        are_strays = rest <= most_rare(total) and count >= _LEAD * max(next_count, 2)
        if rest <= count and (are_strays or are_exceptions(rest, common_counts)):
            return {value for value, _ in ranked[index + 1 :]}
    return set()


def are_mostly_distinct(values: Sequence[Hashable]) -> bool:
    return len(set(values)) >= len(values) * _MOSTLY_DISTINCT


def repeated_values(values: Sequence[Value]) -> dict[Value, int]:
    """Return the few values that recur far more than any other, with their counts."""
    if not are_mostly_distinct(values):
        return {}
    ranked = Counter(values).most_common(HANDFUL + 1)
    for index in reversed(range(1, len(ranked))):
        if ranked[index - 1][1] >= HANDFUL * ranked[index][1]:
            return dict(ranked[:index])
    return {}


def commonest(values: Iterable[Value]) -> Value:
    return Counter(values).most_common(1)[0][0]


def sample_of(items: Sequence[Item]) -> Sequence[Item]:
    """Return a few hundred items from all over a list. They are the same ones every time."""
    if len(items) <= _SAMPLE:
        return items
    # Steps of the golden ratio cannot fall into step with a pattern that repeats in the list.
    return [items[int(n * 0.6180339887 % 1 * len(items))] for n in range(_SAMPLE)]
