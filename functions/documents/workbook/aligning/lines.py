"""Proposes how the rows of a sheet, or its columns, may have moved. A line is either of those."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from functions.documents.compare.alignment import LAST_RESORT, Key, align
from functions.documents.workbook.axes import Axis

_ALIKE = 0.5

Cells: TypeAlias = Mapping[int, Hashable] | Mapping[Hashable, int]


class Line(NamedTuple):
    """A row or a column that holds something."""

    number: int
    cells: Cells
    """What it holds. The more items two lines share, the more alike they are."""
    label: Hashable
    """What tells it from the others, such as a record's id or a column's heading, or None."""


class Lines(NamedTuple):
    """The rows or the columns of one version."""

    filled: dict[int, Line]
    """In order."""
    format_of: Callable[[int], Hashable]
    """Returns how a line looks, which is all that tells blank ones apart."""


def propose_shifts(old: Lines, new: Lines) -> Axis:
    """Return the insertions and deletions that keep the most lines together with their content.

    Nothing counts as inserted or deleted after the last line that both versions have.
    """
    aligned = align([*old.filled.values()], [*new.filled.values()], _KEYS, _similarity)
    anchors = [
        (a.number, b.number)
        for a, b, is_moved in aligned
        if a and b and not is_moved and _is_recognised(a, b)
    ]
    deleted, inserted = [], []
    for (old_start, new_start), (old_end, new_end) in pairwise([(0, 0), *anchors]):
        if extra := (new_end - new_start) - (old_end - old_start):
            gap = range(old_start + 1, old_end), range(new_start + 1, new_end)
            kept = _kept_at_the_start(old, new, *gap)
            if extra > 0:
                inserted.append(gap[1][kept : kept + extra])
            else:
                deleted.append(gap[0][kept : kept - extra])
    return Axis(deleted, inserted)


def propose_order(old: Lines, new: Lines) -> Axis:
    """Return the exchange of places that takes the most lines to where their content is now."""
    numbers = sorted(old.filled.keys() | new.filled.keys())
    had, has = (
        [side.filled.get(number) or Line(number, {}, None) for number in numbers]
        for side in (old, new)
    )
    unsettled = [(a, b) for a, b in zip(had, has, strict=True) if a.cells != b.cells]
    had, has = [a for a, _ in unsettled], [b for _, b in unsettled]
    order = _pair(_KEYS, had, has)
    recognised = [new for _, new in sorted(order.items())]
    if recognised == sorted(recognised):
        return Axis()  # Lines that keep their order were at most pushed along by others.
    order = _pair((lambda line: line.number, lambda line: True), had, has, order)
    return Axis(reordered={a: b for a, b in sorted(order.items()) if a != b})


def _pair(
    keys: Iterable[Key[Line]], old: list[Line], new: list[Line], known: dict[int, int] | None = None
) -> dict[int, int]:
    """Return the new number of each line that is `known`, or that one of the keys pairs."""
    order = dict(known or {})
    for key in keys:
        taken = set(order.values())
        had = [each for each in old if each.number not in order]
        order |= _pairs_by(key, had, [each for each in new if each.number not in taken])
    return order


def _pairs_by(key: Key[Line], old: list[Line], new: list[Line]) -> Iterator[tuple[int, int]]:
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for line in new:
        waiting[key(line)].append(line.number)
    waiting.pop(None, None)
    for line in old:
        if numbers := waiting.get(key(line)):
            yield line.number, numbers.popleft()


def _content(line: Line) -> Hashable:
    # Equal hashes of other content would only make a poor proposal, which is then turned down.
    return hash(frozenset(line.cells.items())) if line.cells else None


_KEYS: tuple[Key[Line], ...] = (_content, lambda line: line.label)


def _shared(old: Line, new: Line) -> int:
    return len(old.cells.items() & new.cells.items())


def _similarity(old: Line, new: Line) -> float:
    return max(2 * _shared(old, new) / (len(old.cells) + len(new.cells)), LAST_RESORT)


def _is_recognised(old: Line, new: Line) -> bool:
    return (old.label is not None and old.label == new.label) or _similarity(old, new) >= _ALIKE


def _kept_at_the_start(old: Lines, new: Lines, had: range, has: range) -> int:
    """Return how many lines of a gap come before those that were inserted or deleted in it."""
    count = min(len(had), len(has))

    def gain(old_number: int, new_number: int) -> int:
        """Score a pair of lines. How they look only decides between equal scores for content."""
        a, b = old.filled.get(old_number), new.filled.get(new_number)
        content = 1 + 2 * _shared(a, b) if a and b else int(a is b)
        return content * (count + 1) + (old.format_of(old_number) == new.format_of(new_number))

    from_start = [0, *accumulate(map(gain, had, has))]
    from_end = [0, *accumulate(map(gain, reversed(had), reversed(has)))]
    return max(reversed(range(count + 1)), key=lambda n: from_start[n] + from_end[count - n])
