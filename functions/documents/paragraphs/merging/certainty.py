"""Finds the blocks that an alignment may have paired wrongly, since others are just like them."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from functions.documents.compare.alignment import Aligned, text_similarity
from functions.documents.compare.nodes import Node
from functions.documents.merging.sequences import Doubt, Slot
from functions.documents.paragraphs.comparing.blocks import block_similarity

T = TypeVar("T")

_WORD = re.compile(r"\w+")
_CLEARLY_CLOSER = 0.1
_NEARLY_THE_SAME = 0.8
_MOST_RIVALS = 8

_Pair = Aligned[Node]


class Uncertainty:
    """The base's blocks of which it is not certain what one side did to them."""

    def __init__(
        self, base: Sequence[Node], aligned: list[_Pair], text: Callable[[Node], str]
    ) -> None:
        self._base, self._aligned, self._text = base, aligned, text
        self.blocks = set(self._trading_words())
        if not all(map(_is_in_place, aligned)):
            sides = (base, [each.new for each in aligned if each.new])
            counts = [Counter(map(self._likeness, side)) for side in sides]
            self._repeated = {x for each in counts for x, count in each.items() if count > 1}
            self.blocks.update(
                self._beside_copies(),
                self._maybe_moved(),
                self._in_another_context(),
                self._with_rivals(),
            )

    def _likeness(self, block: Node) -> Hashable:
        """Return what a block has in common with its copies, or None for a blank one."""
        if text := self._text(block).strip():
            return block.name, text
        return block.digest if block.is_context_dependent else None

    def _is_unique(self, pair: _Pair) -> bool:
        if not (pair.old and pair.new):
            return False
        likeness = self._likeness(pair.old)
        return likeness is not None and likeness not in self._repeated

    def _beside_copies(self) -> Iterator[Node]:
        """Yield the blocks of which a copy came or went, with nothing unique between the two."""
        for is_fixed, group in groupby(
            self._aligned, lambda x: _is_in_place(x) and self._is_unique(x)
        ):
            pairs = [] if is_fixed else list(group)
            loose = (x for each in pairs if not _is_in_place(each) for x in (each.old, each.new))
            doubted = {self._likeness(each) for each in loose if each} & self._repeated - {None}
            for old, new, _ in pairs:
                if old and not doubted.isdisjoint(self._likeness(x) for x in (old, new) if x):
                    yield old

    def _maybe_moved(self) -> Iterator[Node]:
        """Yield the blocks that seem to have been copied, though the copy may be the original.

        That is so if the side also moved something, or if Word's id went with the copy.
        """
        has_moves = any(each.is_moved for each in self._aligned)
        added = [each.new for each in self._aligned if each.new and not each.old]
        copied = set(map(self._likeness, added)) - {None}
        ids = set(map(_paragraph_id, added)) - {None}
        for old, new, _ in self._aligned:
            if old and new and self._likeness(old) in copied:
                id = _paragraph_id(old)
                if has_moves or (id in ids and id != _paragraph_id(new)):
                    yield old

    def _in_another_context(self) -> Iterator[Node]:
        """Yield the repeated blocks that have other unique neighbours than they had."""
        if not any(each.is_moved for each in self._aligned):
            return
        unique = {each.old for each in self._aligned if self._is_unique(each)}
        in_new_order = [each.old for each in self._aligned if each.old and each.new]
        for step in (1, -1):
            were, are = (_last_before(x[::step], unique) for x in (self._base, in_new_order))
            yield from (each for each, neighbour in are.items() if were[each] is not neighbour)

    def _with_rivals(self) -> Iterator[Node]:
        """Yield the edited blocks that might as well be paired with one that came or went."""
        for pairs in self._changed_stretches():
            for at, (old, new, _) in enumerate(pairs):
                if not (old and new):
                    continue
                least = self._similarity(old, new) - _CLEARLY_CLOSER
                for rival in _around(pairs, at):
                    if rival.old and rival.new:
                        continue
                    if self._similarity(rival.old or old, rival.new or new) > max(least, 0):
                        yield old

    def _trading_words(self) -> Iterator[Node]:
        """Yield the edited blocks whose old words went to a neighbour, or whose new ones left it.

        Such a pair may be two blocks with one number. Numbers that alone pass on are a renumbering,
        unless blocks both came and went.
        """
        for pairs in self._changed_stretches():
            has_turnover = any(x.old is None for x in pairs) and any(x.new is None for x in pairs)
            trades = [self._trade(each, with_numbers=has_turnover) for each in pairs]
            for at, ((old, new, _), (lost, gained)) in enumerate(zip(pairs, trades, strict=True)):
                near = _around(trades, at)
                is_traded = any(lost <= came or gained <= went for went, came in near)
                if old and new and lost and gained and is_traded:
                    yield old

    def _trade(self, pair: _Pair, *, with_numbers: bool) -> tuple[set[str], set[str]]:
        """Return the words that an edited block lost and gained, with any block's numbers."""
        old, new = (set(_WORD.findall(self._text(x))) if x else set() for x in (pair.old, pair.new))
        is_edited = bool(pair.old and pair.new)
        counted = {x for x in old ^ new if (with_numbers if x.isdigit() else is_edited)}
        return old & counted, new & counted

    def _changed_stretches(self) -> Iterator[list[_Pair]]:
        groups = groupby(self._aligned, self._is_same_text)
        return (list(group) for is_same, group in groups if not is_same)

    def _is_same_text(self, pair: _Pair) -> bool:
        return bool(pair.old and pair.new and self._text(pair.old) == self._text(pair.new))

    def _similarity(self, one: Node, other: Node) -> float:
        texts = self._text(one), self._text(other)
        return block_similarity(one.name, *texts) if one.name == other.name and all(texts) else 0


def added_in_two_wordings(
    slots: list[Slot[Node]], text: Callable[[Node], str], paragraph: str
) -> Iterator[Slot[Node]]:
    """Yield the paragraphs that the two sides added at one place, and that are nearly the same."""
    for at, slot in enumerate(slots):
        own = slot.source if slot.doubt is Doubt.SHARED_GAP and not slot.base else None
        if own is None or own.name != paragraph or not text(own).strip():
            continue
        for rival in _around(slots, at):
            other = None if rival.base or rival.source else rival.target
            if other and text_similarity(text(own), text(other)) >= _NEARLY_THE_SAME:
                yield Slot(source=own, target=other)


def _around(items: list[T], at: int) -> list[T]:
    return items[max(at - _MOST_RIVALS, 0) : at + _MOST_RIVALS + 1]


def _paragraph_id(block: Node) -> str | None:
    return next((id for name, id in block.element.items() if name.endswith("}paraId")), None)


def _is_in_place(pair: _Pair) -> bool:
    return bool(pair.old and pair.new) and not pair.is_moved


def _last_before(blocks: Sequence[Node], unique: set[Node | None]) -> dict[Node, Node | None]:
    """Return the nearest unique block before each of the other blocks."""
    found, last = {}, None
    for block in blocks:
        if block in unique:
            last = block
        else:
            found[block] = last
    return found
