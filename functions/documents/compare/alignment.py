"""Aligns two versions of a sequence: of sheets, rows, columns, paragraphs, slides or lines.

An item is recognised by the keys that the caller gives, strictest first. A key that is unique on
both sides pairs two items for certain, as in Bram Cohen's patience diff. What is left between those
pairs is paired by similarity. The time is about linear in the number of items.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

Key = Callable[[T], Hashable | None]
"""Returns what identifies an item, or None if this key says nothing about it."""
Similarity = Callable[[T, T], float]
"""Returns 1 for equal items, and 0 for items that must not be paired."""

LAST_RESORT = 0.01
"""The similarity of items that have nothing in common, but may replace each other."""

_ROUNDS = 4  # Each round can make more keys unique, inside the gaps that the last one left.
_WINDOW = 60
_CLEARLY_ALIKE = 0.6
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")  # Chinese and Japanese have no spaces.


class Aligned(NamedTuple, Generic[T]):
    """An item in both versions, or one that is only in the old or only in the new."""

    old: T | None
    new: T | None
    is_moved: bool = False


class _Gap(NamedTuple):
    """The positions that lie between two pairs, in each version."""

    old: Sequence[int]
    new: Sequence[int]


def align(
    old: Sequence[T],
    new: Sequence[T],
    keys: Sequence[Key[T]],
    similarity: Similarity[T],
    can_move: Callable[[T], bool] = lambda item: True,
) -> list[Aligned[T]]:
    """Return every item once, in the new order, with each removed item where it used to be.

    A later key is worked out only for the items that the earlier keys left unpaired. As few items
    as possible count as moved. One that may not move counts as removed and added instead.
    """
    aligner = _Aligner(old, new)
    for key in keys:
        aligner.pair_by_key(key, can_move)
    aligner.pair_by_similarity(similarity)
    return list(aligner.result())


def text_similarity(one: str, other: str) -> float:
    """Return the share of their words that two texts have in common, or `LAST_RESORT` at least."""
    if one == other:
        return 1.0
    words, other_words = _words(one), _words(other)
    total = len(words) + len(other_words)
    return max(0.99 * 2 * len(words & other_words) / (total or 1), LAST_RESORT)


@lru_cache(maxsize=4 * _WINDOW)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))


class _Aligner(Generic[T]):
    def __init__(self, old: Sequence[T], new: Sequence[T]) -> None:
        self._old, self._new = old, new
        self._gaps = [_Gap(range(len(old)), range(len(new)))]
        self._in_order: dict[int, int] = {}
        self._moved: dict[int, int] = {}
        """Like `_in_order`, it maps an item's new position to its old one."""

    def pair_by_key(self, key: Key[T], can_move: Callable[[T], bool]) -> None:
        if not any(gap.old for gap in self._gaps) or not any(gap.new for gap in self._gaps):
            return
        old_keys = {at: key(self._old[at]) for gap in self._gaps for at in gap.old}
        new_keys = {at: key(self._new[at]) for gap in self._gaps for at in gap.new}
        for _ in range(_ROUNDS):
            paired = len(self._in_order)
            self._gaps = [
                smaller for gap in self._gaps for smaller in self._split(gap, old_keys, new_keys)
            ]
            if paired == len(self._in_order):
                break
        unpaired = _Gap(
            [at for gap in self._gaps for at in gap.old],
            [at for gap in self._gaps for at in gap.new],
        )
        moves = _unique_pairs(unpaired, old_keys, new_keys)
        self._moved |= {new: old for old, new in moves if can_move(self._new[new])}
        taken = set(self._moved.values())
        self._gaps = [
            _Gap(
                [at for at in gap.old if at not in taken],
                [at for at in gap.new if at not in self._moved],
            )
            for gap in self._gaps
        ]

    def pair_by_similarity(self, similarity: Similarity[T]) -> None:
        def score(old: int, new: int) -> float:
            return similarity(self._old[old], self._new[new])

        for gap in self._gaps:
            self._in_order |= {new: old for old, new in _similar_pairs(gap, score)}

    def result(self) -> Iterator[Aligned[T]]:
        moved_away = set(self._moved.values())
        next_old = next_new = 0
        for new, old in [*sorted(self._in_order.items()), (len(self._new), len(self._old))]:
            for at in range(next_old, old):
                if at not in moved_away:
                    yield Aligned(self._old[at], None)
            for at in range(next_new, new):
                if at in self._moved:
                    yield Aligned(self._old[self._moved[at]], self._new[at], is_moved=True)
                else:
                    yield Aligned(None, self._new[at])
            if new < len(self._new):
                yield Aligned(self._old[old], self._new[new])
            next_old, next_new = old + 1, new + 1

    def _split(
        self, gap: _Gap, old_keys: dict[int, Hashable], new_keys: dict[int, Hashable]
    ) -> Iterator[_Gap]:
        """Pair a gap's equal ends and its unique keys, and yield the gaps that remain."""

        def pair_while_equal(positions: Iterator[tuple[int, int]]) -> int:
            count = 0
            for old, new in positions:
                if old_keys[old] is None or old_keys[old] != new_keys[new]:
                    break
                self._in_order[new] = old
                count += 1
            return count

        start = pair_while_equal(zip(gap.old, gap.new, strict=False))
        gap = _Gap(gap.old[start:], gap.new[start:])
        end = pair_while_equal(zip(reversed(gap.old), reversed(gap.new), strict=False))
        gap = _Gap(gap.old[: len(gap.old) - end], gap.new[: len(gap.new) - end])
        anchors = _longest_in_order(_unique_pairs(gap, old_keys, new_keys))
        self._in_order |= {new: old for old, new in anchors}
        cuts = [(bisect_left(gap.old, old), bisect_left(gap.new, new)) for old, new in anchors]
        for first, last in pairwise([(-1, -1), *cuts, (len(gap.old), len(gap.new))]):
            rest = _Gap(gap.old[first[0] + 1 : last[0]], gap.new[first[1] + 1 : last[1]])
            if rest.old or rest.new:
                yield rest


def _unique_pairs(
    gap: _Gap, old_keys: dict[int, Hashable], new_keys: dict[int, Hashable]
) -> list[tuple[int, int]]:
    """Return the old and new position of each key that occurs once on each side, in new order."""
    if not gap.old or not gap.new:
        return []
    old_counts = Counter(old_keys[at] for at in gap.old)
    new_counts = Counter(new_keys[at] for at in gap.new)
    positions = {old_keys[at]: at for at in gap.old}
    return [
        (positions[key], at)
        for at in gap.new
        if (key := new_keys[at]) is not None and new_counts[key] == 1 == old_counts[key]
    ]


def _longest_in_order(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the longest selection of the pairs in which the old positions rise too."""
    ends: list[int] = []  # The least old position at which a selection of each length can end.
    lengths = []
    for old, _ in pairs:
        length = bisect_left(ends, old)
        ends[length : length + 1] = [old]
        lengths.append(length)
    selection, wanted = [], len(ends) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            selection.append(pair)
            wanted -= 1
    return selection[::-1]


def _similar_pairs(gap: _Gap, score: Callable[[int, int], float]) -> Iterator[tuple[int, int]]:
    """Yield the pairs in a gap. A large one is searched a window at a time, to bound the work."""
    old = new = 0
    while old < len(gap.old) and new < len(gap.new):
        old_left, new_left = len(gap.old) - old, len(gap.new) - new
        if old_left * new_left <= _WINDOW**2 or min(old_left, new_left) <= _WINDOW // 10:
            rest = _Gap(gap.old[old:], gap.new[new:])
            yield from ((rest.old[a], rest.new[b]) for a, b in _best_pairs(rest, score))
            return
        enough = LAST_RESORT if old_left == new_left else _CLEARLY_ALIKE
        if score(gap.old[old], gap.new[new]) >= enough:
            found = [(0, 0)]
        else:
            window = _Gap(gap.old[old : old + _WINDOW], gap.new[new : new + _WINDOW])
            found = _best_pairs(window, score)
            found = found[: len(found) // 2 + 1]  # The later ones depend on what lies beyond.
        yield from ((gap.old[old + a], gap.new[new + b]) for a, b in found)
        last_old, last_new = found[-1] if found else (_WINDOW // 2, _WINDOW // 2)
        old, new = old + last_old + 1, new + last_new + 1


def _best_pairs(gap: _Gap, score: Callable[[int, int], float]) -> list[tuple[int, int]]:
    """Return the indexes into a gap of the pairs, in order, that have the highest total score."""
    scores = [[score(old, new) for new in gap.new] for old in gap.old]
    best = [[0.0] * (len(gap.new) + 1) for _ in range(len(gap.old) + 1)]
    for a in reversed(range(len(gap.old))):
        for b in reversed(range(len(gap.new))):
            best[a][b] = max(scores[a][b] + best[a + 1][b + 1], best[a + 1][b], best[a][b + 1])
    pairs, a, b = [], 0, 0
    while a < len(gap.old) and b < len(gap.new):
        if scores[a][b] and best[a][b] <= scores[a][b] + best[a + 1][b + 1] + 1e-9:
            pairs.append((a, b))
            a, b = a + 1, b + 1
        elif best[a][b] == best[a + 1][b]:
            a += 1
        else:
            b += 1
    return pairs


def split_unrelated(
    aligned: Iterable[Aligned[T]], are_related: Callable[[T, T], bool]
) -> list[Aligned[T]]:
    """Return the alignment with each pair of unrelated items as a deletion and an insertion."""
    split: list[Aligned[T]] = []
    for item in aligned:
        old, new, _ = item
        if old and new and not are_related(old, new):
            split += [Aligned(old, None), Aligned(None, new)]
        else:
            split.append(item)
    return split
