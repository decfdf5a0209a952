"""Finds what was deleted and inserted between two lists of pieces, in whole words and phrases."""

import re
from collections.abc import Hashable, Iterator
from itertools import accumulate
from typing import NamedTuple

from functions.documents.compare.alignment import align
from functions.documents.opc.xml import Element
from functions.documents.word.redlining.marks import Status
from functions.documents.word.redlining.pieces import PLACEHOLDER, Piece

# Chinese and Japanese have no spaces, so there each character is a word.
_LETTER = r"(?:[^\W\u3040-\u9fff]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0eff])"
_TOKEN = re.compile(
    rf"{_LETTER}+(?:(?:['\u2019\-]|(?<=\d)[.,:/](?=\d)){_LETTER}+)*| +|.", re.DOTALL
)
_WORD = re.compile(r"\w+")
_MOST_WORDS_SWALLOWED = 3


class Step(NamedTuple):
    """A piece in both versions, or one that is only in the old or only in the new."""

    old: Piece | None
    new: Piece | None

    @property
    def piece(self) -> Piece:
        """The new piece if there is one, and else the old."""
        piece = self.new or self.old
        assert piece
        return piece

    @property
    def is_paired(self) -> bool:
        return self.old is not None and self.new is not None

    @property
    def statuses(self) -> tuple[Status | None, Status | None]:
        return self.old.status if self.old else None, self.new.status if self.new else None

    @property
    def nodes(self) -> tuple[Element | None, Element | None]:
        return self.old.node if self.old else None, self.new.node if self.new else None


class _Token(NamedTuple):
    at: int
    key: Hashable


class _Change(NamedTuple):
    """The tokens that are deleted, and those that are inserted in their place."""

    old: range
    new: range


def steps_between(old: list[Piece], new: list[Piece]) -> list[Step]:
    """Return every piece of both versions in order, each deletion before its replacement."""
    if not old or not new:
        return [*(Step(each, None) for each in old), *(Step(None, each) for each in new)]
    before, after = _Text(old), _Text(new)
    steps: list[Step] = []
    for change in _as_phrases(_changes(before.keys, after.keys), before, after):
        steps += _shared(before, after, before.offsets[change.old.start])
        steps += (Step(each, None) for each in before.take(before.offsets[change.old.stop]))
        steps += (Step(None, each) for each in after.take(after.offsets[change.new.stop]))
    steps += _shared(before, after, len(before.text))
    return steps


class _Text:
    """The compared text of some pieces, which is taken from start to end."""

    def __init__(self, pieces: list[Piece]) -> None:
        compared = [each for each in pieces if each.is_compared]
        self.text = "".join(each.text for each in compared)
        tokens = _TOKEN.findall(self.text)
        self.offsets = [0, *accumulate(map(len, tokens))]
        others = (each for each in compared if each.kind != "text")
        self.keys: list[Hashable] = [(next(others).key,) if x == PLACEHOLDER else x for x in tokens]
        self.has_insertions = any(each.status.insertion is not None for each in compared)
        self.position = 0
        self._pending = pieces[::-1]
        self._taken = 0  # How much of the next piece has been taken.

    def between(self, start: int, stop: int) -> str:
        """Return the text of these tokens."""
        return self.text[self.offsets[start] : self.offsets[stop]]

    def length_of(self, tokens: range) -> int:
        return self.offsets[tokens.stop] - self.offsets[tokens.start]

    def take(self, end: int) -> Iterator[Piece]:
        """Yield the pieces up to an offset, with those at that offset that are not compared."""
        yield from self.take_uncompared()
        while self.position < end:
            yield self.take_next(min(self.next_length, end - self.position))
            yield from self.take_uncompared()

    def take_uncompared(self) -> Iterator[Piece]:
        while self._pending and not self._pending[-1].is_compared:
            yield self._pending.pop()

    @property
    def next_length(self) -> int:
        return len(self._pending[-1].text) - self._taken

    def take_next(self, length: int) -> Piece:
        piece, start = self._pending[-1], self._taken
        self.position += length
        self._taken += length
        if self._taken == len(piece.text):
            self._pending.pop()
            self._taken = 0
        return piece.slice(start, start + length)


def _shared(old: _Text, new: _Text, end: int) -> Iterator[Step]:
    """Yield the steps for what both versions have, up to an offset in the old one."""
    while old.position < end:
        yield from (Step(each, None) for each in old.take_uncompared())
        yield from (Step(None, each) for each in new.take_uncompared())
        length = min(old.next_length, new.next_length, end - old.position)
        yield Step(old.take_next(length), new.take_next(length))
    yield from (Step(each, None) for each in old.take_uncompared())
    if new.position == len(new.text) and old.position == len(old.text):
        yield from (Step(None, each) for each in new.take_uncompared())


def _changes(old: list[Hashable], new: list[Hashable]) -> Iterator[_Change]:
    """Yield the stretches of tokens that differ."""
    whole = _trimmed(_Change(range(len(old)), range(len(new))), old, new)
    if not whole.old or not whole.new:
        yield from [whole] if whole.old or whole.new else []
        return
    before = [_Token(at, old[at]) for at in whole.old if old[at] != " "]
    after = [_Token(at, new[at]) for at in whole.new if new[at] != " "]
    aligned = align(before, after, [lambda x: x.key], lambda a, b: a.key == b.key, lambda _: False)
    pairs = [(each.old.at, each.new.at) for each in aligned if each.old and each.new]
    start = whole.old.start, whole.new.start
    for stop in [*pairs, (whole.old.stop, whole.new.stop)]:
        if old[start[0] : stop[0]] != new[start[1] : stop[1]]:
            yield _trimmed(_Change(range(start[0], stop[0]), range(start[1], stop[1])), old, new)
        start = stop[0] + 1, stop[1] + 1


def _trimmed(change: _Change, old: list[Hashable], new: list[Hashable]) -> _Change:
    """Return a change without the tokens that both its sides start with or end with."""
    start = _count_equal(change.old, change.new, old, new)
    gone, added = change.old[start:], change.new[start:]
    end = _count_equal(gone[::-1], added[::-1], old, new)
    return _Change(gone[: len(gone) - end], added[: len(added) - end])


def _count_equal(one: range, other: range, old: list[Hashable], new: list[Hashable]) -> int:
    unequal = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if old[a] != new[b])
    return next(unequal, min(len(one), len(other)))


def _as_phrases(changes: Iterator[_Change], old: _Text, new: _Text) -> list[_Change]:
    """Join the changes that only a space or a stray word keeps apart."""
    phrases: list[_Change] = []
    for change in changes:
        while phrases and _belong_together(phrases[-1], change, old, new):
            first = phrases.pop()
            gone, added = (range(a.start, b.stop) for a, b in zip(first, change, strict=True))
            change = _Change(gone, added)
        phrases.append(change)
    return phrases


def _belong_together(first: _Change, second: _Change, old: _Text, new: _Text) -> bool:
    shared = old.between(first.old.stop, second.old.start)
    is_one_sided = not (first.old or second.old) or not (first.new or second.new)
    if is_one_sided or PLACEHOLDER in shared or "\t" in shared or "\n" in shared:
        return False
    if not (words := _WORD.findall(shared)):
        return True
    has_replacement = all(first) or all(second)
    if not has_replacement or old.has_insertions or len(words) > _MOST_WORDS_SWALLOWED:
        return False
    sizes = (max(old.length_of(x.old), new.length_of(x.new)) for x in (first, second))
    return len(shared) <= min(sizes)
