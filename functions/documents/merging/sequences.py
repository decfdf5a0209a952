"""Merges three versions of a sequence: of paragraphs, rows, shapes, slides, sheets or elements.

This works out only which items there are, and in which order. What is inside an item is the
caller's to merge.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import Generic, TypeVar

from functions.documents.compare.alignment import Aligned, align

T = TypeVar("T", bound=Hashable)


class Doubt(Enum):
    """Why the place of an item that one side added or moved is not certain."""

    SHARED_GAP = auto()
    """The target put something else between the same neighbours. That comes first."""
    NEIGHBOURS_MOVED = auto()
    """The other side moved one of its neighbours away from the other."""
    NEIGHBOURS_DELETED = auto()
    """The other side deleted the items on both sides of it."""
    BOTH_MOVED = auto()
    """The target moved it somewhere else, where it stays."""


@dataclass(eq=False)
class Slot(Generic[T]):
    """An item in the three versions. It is None in a version that lacks it."""

    base: T | None = None
    source: T | None = None
    target: T | None = None
    is_moved_by_source: bool = False
    is_moved_by_target: bool = False
    doubt: Doubt | None = None

    @property
    def is_kept(self) -> bool:
        """Whether the result has the item, which is so unless a side deleted it."""
        return self.base is None or (self.source is not None and self.target is not None)

    @property
    def must_be_placed(self) -> bool:
        """Whether the item has to be copied from the source, or moved within the target."""
        if self.base is None:
            return self.target is None or self.is_moved_by_source
        return self.is_kept and self.is_moved_by_source and not self.is_moved_by_target


def merge_sequences(
    to_source: Sequence[Aligned[T]],
    to_target: Sequence[Aligned[T]],
    key: Callable[[T], Hashable | None],
) -> list[Slot[T]]:
    """Return a slot for every item, in the merged order, with the deleted ones where they were.

    Both alignments are `align`'s, from the same items of the base, no two of which are equal.
    Items that both sides added between the same neighbours share a slot if their `key` is equal
    and not None.
    """
    slots: dict[T, Slot[T]] = {}
    in_target = [_slot_in_target(each, slots) for each in to_target]
    in_source = [_slot_in_source(each, slots) for each in to_source]
    in_source = _with_followers(in_source, in_target)
    order = _Order(in_target)
    for before, run, after in _runs(in_source, lambda each: each.must_be_placed):
        order.place(run, before, after, key)
    merged = order.result()
    _doubt_double_moves(merged, in_source)
    return merged


def _slot_in_target(pair: Aligned[T], slots: dict[T, Slot[T]]) -> Slot[T]:
    slot = Slot(pair.old, None, pair.new, is_moved_by_target=pair.is_moved)
    if pair.old is not None:
        slots[pair.old] = slot
    return slot


def _slot_in_source(pair: Aligned[T], slots: dict[T, Slot[T]]) -> Slot[T]:
    slot: Slot[T] = Slot() if pair.old is None else slots[pair.old]
    slot.source, slot.is_moved_by_source = pair.new, pair.is_moved
    return slot


def _with_followers(in_source: list[Slot[T]], in_target: list[Slot[T]]) -> list[Slot[T]]:
    """Return the source's order, with what the target added inside a block that the source moved.

    The target's additions are marked if the source parted or deleted their neighbours instead.
    """
    kept = [each for each in in_source if each.base is not None and each.is_kept]
    successors = dict(pairwise([None, *kept, None]))
    followers: dict[Slot[T] | None, list[Slot[T]]] = {}
    for before, run, after in _runs(in_target, lambda each: each.base is None):
        is_moved = [bool(each and each.must_be_placed) for each in (before, after)]
        if all(
            each and each.source is None and each.target is not None for each in (before, after)
        ):
            _mark(run, Doubt.NEIGHBOURS_DELETED)
        elif any(is_moved) and successors.get(before, before) is not after:
            _mark(run, Doubt.NEIGHBOURS_MOVED)
        elif is_moved[0]:
            followers[before] = run
            for each in run:
                each.is_moved_by_source = True
    return [each for slot in in_source for each in (slot, *followers.get(slot, ()))]


def _runs(
    slots: list[Slot[T]], is_in_run: Callable[[Slot[T]], bool]
) -> Iterator[tuple[Slot[T] | None, list[Slot[T]], Slot[T] | None]]:
    """Yield each run of the slots that pass a test, between its neighbours. None is an end."""
    before: Slot[T] | None = None
    run: list[Slot[T]] = []
    for slot in [*slots, None]:
        if slot and is_in_run(slot):
            run.append(slot)
        elif not (slot and slot.is_moved_by_source and not slot.is_kept):
            if run:
                yield before, run, slot
            before, run = slot, []


class _Order(Generic[T]):
    """The target's order, into whose gaps the source's runs are put."""

    def __init__(self, in_target: list[Slot[T]]) -> None:
        self._fixed: list[Slot[T]] = []
        """The base's items that the result has, or lacks, at the place where the target does."""
        self._gaps: list[list[Slot[T]]] = [[]]
        """What was added before each fixed item, and after the last."""
        for slot in in_target:
            if slot.must_be_placed:
                continue
            if slot.base is None:
                self._gaps[-1].append(slot)
            else:
                self._fixed.append(slot)
                self._gaps.append([])
        self._positions = {slot: at for at, slot in enumerate(self._fixed)}

    def place(
        self,
        run: list[Slot[T]],
        before: Slot[T] | None,
        after: Slot[T] | None,
        key: Callable[[T], Hashable | None],
    ) -> None:
        """Put a run between its neighbours, and mark it if that place is not certain."""
        first = self._positions[before] + 1 if before else 0
        last = self._positions[after] if after else len(self._fixed)
        moved_before, moved_after = (_is_moved_away(each) for each in (before, after))
        between = self._fixed[first:last]
        is_split = first > last or any(each.is_kept for each in between)
        if is_split and (moved_before or moved_after):
            _mark(run, Doubt.NEIGHBOURS_MOVED)
        elif _is_deleted_by_target(before) and _is_deleted_by_target(after):
            _mark(run, Doubt.NEIGHBOURS_DELETED)
        elif is_split:
            _mark(run, Doubt.SHARED_GAP)
        at = last if moved_before and not moved_after else first
        at = self._gap_with_additions(at)
        self._gaps[at] = _joined(self._gaps[at], run, key)

    def result(self) -> list[Slot[T]]:
        merged = list(self._gaps[0])
        for slot, gap in zip(self._fixed, self._gaps[1:], strict=True):
            merged += [slot, *gap]
        return merged

    def _gap_with_additions(self, start: int) -> int:
        """Return the gap that has additions and is `start` once the deleted items have gone.

        What the target put in place of an item that the source kept is no such addition.
        """
        for at in range(start, len(self._gaps)):
            if self._gaps[at]:
                return at
            if at == len(self._fixed) or self._fixed[at].source is not None:
                break
        return start


def _joined(
    added: list[Slot[T]], run: list[Slot[T]], key: Callable[[T], Hashable | None]
) -> list[Slot[T]]:
    """Return what both sides put into one gap, with what they have in common only once."""

    def key_of(slot: Slot[T]) -> Hashable | None:
        item = slot.source if slot.target is None else slot.target
        is_added_here = slot.base is None and not slot.is_moved_by_source
        return key(item) if is_added_here and item is not None else None

    if not added:
        return run
    joined, own, other = [], [], []
    for in_target, in_source, _ in align(added, run, [key_of], lambda *_: 0, lambda _: False):
        if in_target and in_source:
            in_target.source, in_target.doubt = in_source.source, None
            joined.append(in_target)
        elif in_source:
            own.append(in_source)
            joined.append(in_source)
        elif in_target:
            other.append(in_target)
            joined.append(in_target)
    if other:
        _mark(own, Doubt.SHARED_GAP)
    return joined


def _doubt_double_moves(merged: list[Slot[T]], in_source: list[Slot[T]]) -> None:
    """Mark each item that both sides moved, unless it follows the same item on both."""

    def predecessors(slots: list[Slot[T]]) -> dict[Slot[T], Slot[T] | None]:
        common = [each for each in slots if each.base is not None and each.is_kept]
        return dict(zip(common, [None, *common], strict=False))

    wanted = predecessors(in_source)
    for slot, predecessor in predecessors(merged).items():
        if slot.is_moved_by_source and slot.is_moved_by_target and wanted[slot] is not predecessor:
            slot.doubt = Doubt.BOTH_MOVED


def _is_moved_away(slot: Slot[T] | None) -> bool:
    return slot is not None and slot.is_moved_by_target


def _is_deleted_by_target(slot: Slot[T] | None) -> bool:
    return slot is not None and slot.target is None and slot.source is not None


def _mark(run: list[Slot[T]], doubt: Doubt) -> None:
    for slot in run:
        slot.doubt = slot.doubt or doubt
