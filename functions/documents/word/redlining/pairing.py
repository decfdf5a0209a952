"""Decides which paragraphs, tables, rows and cells of two versions belong together."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from functions.documents.compare.alignment import Aligned, Key, align
from functions.documents.paragraphs.locating import heading_bookmark_of
from functions.documents.word.redlining.blocks import Block

_ALIKE = 0.35
_CLEARLY_ALIKE = 0.5
_MOST_LOOKED_AT = 10
_MOSTLY = 0.7
_FEWEST_WORDS_IN_A_MOVE = 3
_KEYS: list[Key[Block]] = [
    lambda block: (block.shape, block.targets, *block.xml),
    lambda block: block.identity,
    lambda block: (block.shape, block.text) if block.text else None,
    lambda block: heading_bookmark_of(block.elements[0]),
]


@dataclass(slots=True)
class Group:
    """Blocks that are compared with each other. A split or a join has several on one side."""

    old: list[Block]
    new: list[Block]
    move: Block | None = None
    """For either end of a move, the block that has moved."""

    @property
    def is_pair(self) -> bool:
        return bool(self.old and self.new)

    @property
    def is_unchanged(self) -> bool:
        return len(self.old) == len(self.new) == 1 and self.old[0].is_same_as(self.new[0])

    @property
    def is_text(self) -> bool:
        return (self.old or self.new)[0].is_text


def groups_of(old: list[Block], new: list[Block], can_move: Callable[[Block], bool]) -> list[Group]:
    """Return every block in a group, in order, with what was removed before what was added."""
    groups: list[Group] = []
    gap: list[Group] = []
    for group in [*_aligned(old, new, can_move), None]:
        if group and not group.is_pair:
            gap.append(group)
            continue
        groups += _settled(gap, groups[-1] if groups else None, group) if gap else []
        groups += [group] if group else []
        gap = []
    return groups


def _aligned(
    old: list[Block], new: list[Block], can_move: Callable[[Block], bool]
) -> Iterator[Group]:
    aligned = _align(old, new, set())
    if displaced := list(_in_the_way(aligned)):
        aligned = _align(old, new, {x for each in displaced for x in (each.old, each.new)})
    moves = {
        block: each.new
        for each in (*displaced, *(x for x in aligned if x.is_moved))
        if each.old and each.new and each.old.text == each.new.text
        if each.new.words.total() >= _FEWEST_WORDS_IN_A_MOVE
        if can_move(each.old) and can_move(each.new)
        for block in (each.old, each.new)
    }
    remaining = iter(old)
    for each in aligned:
        if each.old and not each.is_moved:
            while (skipped := next(remaining)) is not each.old:
                yield Group([skipped], [], moves.get(skipped))
            yield Group([each.old], [each.new] if each.new else [])
        elif each.new:
            yield Group([], [each.new], moves.get(each.new))
    yield from (Group([each], [], moves.get(each)) for each in remaining)


def _align(old: list[Block], new: list[Block], unpaired: set[Block | None]) -> list[Aligned[Block]]:
    def similarity(one: Block, other: Block) -> float:
        return 0 if one in unpaired or other in unpaired else _similarity(one, other)

    def hiding(key: Key[Block]) -> Key[Block]:
        return lambda block: None if block in unpaired else key(block)

    keys = [*map(hiding, _KEYS)] if unpaired else _KEYS
    return align(old, new, keys, similarity, lambda block: block.is_text and bool(block.text))


def _in_the_way(aligned: list[Aligned[Block]]) -> Iterator[Aligned[Block]]:
    """Yield the pairs that moved past as many edited paragraphs, and so keep those from pairing."""
    stretches = [list(each) for _, each in groupby(aligned, _is_in_place)]
    for before, pairs, after in zip(stretches, stretches[1:], stretches[2:], strict=False):
        if len(pairs) > _MOST_LOOKED_AT or not all(_is_in_place(x) and _is_kept(x) for x in pairs):
            continue
        needed = max(sum(bool(each.new and each.new.text) for each in pairs), 1)
        if max(_count_edited(before, after), _count_edited(after, before)) >= needed:
            yield from pairs


def _is_in_place(item: Aligned[Block]) -> bool:
    return item.old is not None and item.new is not None and not item.is_moved


def _is_kept(item: Aligned[Block]) -> bool:
    old, new, _ = item
    return old is not None and new is not None and new.is_text and old.text == new.text


def _count_edited(one: list[Aligned[Block]], other: list[Aligned[Block]]) -> int:
    """Count the blocks that went from one place and are clearly like some that came to another."""
    gone = [each.old for each in one if each.old and not each.new][:_MOST_LOOKED_AT]
    added = [each.new for each in other if each.new and not each.old][:_MOST_LOOKED_AT]
    return sum(any(_similarity(old, new) >= _CLEARLY_ALIKE for new in added) for old in gone)


def _similarity(old: Block, new: Block) -> float:
    if old.shape != new.shape:
        return 0
    if not old.text and not new.text:
        return _ALIKE
    # Long words say more than "of", or than the number of a page.
    shared = sum(map(len, old.words.keys() & new.words.keys()))
    similarity = 2 * shared / (old.letters + new.letters or 1)
    return similarity if similarity >= _ALIKE else 0


def _settled(gap: list[Group], previous: Group | None, following: Group | None) -> list[Group]:
    """Return the groups for the unpaired blocks between two pairs, which may take some in."""
    old, new = [x for x in gap if x.old], [x for x in gap if x.new]
    for side in (old, new):
        del side[: _extend(previous, side, at_end=True)]
        del side[len(side) - _extend(following, side[::-1], at_end=False) :]
    blocks = [x.old[0] for x in old], [x.new[0] for x in new]
    if not old or not new or any(each.move for each in (*old, *new)):
        return [*old, *new]
    if len(old) == len(new) and all(a.shape == b.shape for a, b in zip(*blocks, strict=True)):
        return [Group([a], [b]) for a, b in zip(*blocks, strict=True)]
    if all(x.is_text for x in (*old, *new)) and _is_rearranged(*blocks):
        return [Group(*blocks)]
    return [*old, *new]


def _extend(pair: Group | None, neighbours: list[Group], *, at_end: bool) -> int:
    """Add to a pair the neighbours that were split from it or joined to it, and count them."""
    if pair is None or not neighbours or not pair.is_text or pair.is_unchanged:
        return 0
    own, other = (pair.old, pair.new) if neighbours[0].old else (pair.new, pair.old)
    spare = _words_in(other) - _words_in(own)
    count = 0
    for number, each in enumerate(neighbours, 1):
        block = (each.old or each.new)[0]
        found = (block.words & spare).total()
        if not block.is_text or each.move or found < _MOSTLY * block.words.total():
            break
        if found:
            spare -= block.words
            count = number
    taken = [(each.old or each.new)[0] for each in neighbours[:count]]
    own[:] = [*own, *taken] if at_end else [*taken[::-1], *own]
    return count


def _is_rearranged(old: list[Block], new: list[Block]) -> bool:
    """Return whether some paragraphs have much the same text as others, but divided otherwise."""
    one, other = ("".join(each.text for each in side) for side in (old, new))
    before, after = _words_in(old), _words_in(new)
    shared = 2 * (before & after).total() / (before.total() + after.total() or 1)
    return bool(one) and (one == other or shared >= _MOSTLY)


def _words_in(blocks: list[Block]) -> Counter[str]:
    words: Counter[str] = Counter()
    for each in blocks:
        words.update(each.words)
    return words
