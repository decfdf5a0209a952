"""Finds the few items that differ from the rest in one respect, though all differ in others."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence

Traits = Mapping[Hashable, Hashable]
"""An item's value in each respect in which items are compared."""

_LARGEST_RARE_COUNT = 3
_LARGEST_RARE_SHARE = 0.2


def unusual_traits(items: Sequence[Traits]) -> dict[int, frozenset[Hashable]]:
    """Return the rare trait values of each item that has any, by the item's index.

    A trait counts only if nearly all items have one of its common values. So a trait in which most
    items differ, such as a key, makes no item unusual.
    """
    few = max(_LARGEST_RARE_COUNT, int(len(items) * _LARGEST_RARE_SHARE))
    found: dict[int, set[Hashable]] = defaultdict(set)
    for name in {name for traits in items for name in traits}:
        values = [traits.get(name) for traits in items]
        rare = _rare_values(Counter(values), few)
        for index, value in enumerate(values):
            if value in rare:
                found[index].add((name, value))
    return {index: frozenset(found[index]) for index in sorted(found)}


def _rare_values(counts: Counter[Hashable], few: int) -> set[Hashable]:
    """Return the values that are far rarer than the commonest, if only a few items have them."""
    commonest = max(counts.values())
    limit = max(min(_LARGEST_RARE_COUNT, commonest - 1), commonest * _LARGEST_RARE_SHARE)
    rare = {value for value, count in counts.items() if count <= limit}
    is_exceptional = commonest > _LARGEST_RARE_COUNT and sum(map(counts.__getitem__, rare)) <= few
    return rare if is_exceptional else set()
