"""Matches the words of two versions, whatever lines and pages they have flowed to."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from functions.documents.compare.alignment import Aligned, align
from functions.documents.pages.words import Line, Word, key_of

_MOST_CARRIED_LINES = 12
_LONGEST_COINCIDENCE = 2
_LEAST_REWRITTEN = 8
_TOLERANCE = 0.0004  # Half a pixel, as a share of the page.
_LEAST_SHIFT = 0.005

_Kept = tuple[Word, Word]
"""An unchanged word in the old version and in the new."""


class Hunk(NamedTuple):
    """Some old words, and the new words that stand in their place. Either may be none."""

    old: list[Word]
    new: list[Word]
    previous: Word | None
    """The unchanged word before it in the new version."""
    next: Word | None


class Matching:
    """The words that two runs of lines share, and the hunks between them."""

    def __init__(self, old: Sequence[Line], new: Sequence[Line]) -> None:
        self.counterparts: dict[Word, Word] = {}
        """For each unchanged word of either version, that word in the other."""
        aligned = align(old, new, [key_of], lambda *_: 0, can_move=lambda _: False)
        for had, has, _ in aligned:
            if had and has:
                self._match_lines(had, has)
        self._match_carried_lines(old, new)
        words = list(self._aligned_words(aligned))
        self.hunks = list(_hunks(words))
        self.realigned = set(_realigned(words))
        """The unchanged words that moved sideways of their own accord, as by a new indent."""

    def is_in_place(self, word: Word) -> bool:
        """Return whether an unchanged word is at the same spot, on whichever page."""
        edges = zip(word.box, self.counterparts[word].box, strict=True)
        return all(abs(one - other) < _TOLERANCE for one, other in edges)

    def is_level(self, word: Word) -> bool:
        """Return whether an unchanged word is at the same height, on whichever page."""
        return abs(word.box.top - self.counterparts[word].box.top) < _TOLERANCE

    def _match(self, old: Word, new: Word) -> None:
        self.counterparts[old], self.counterparts[new] = new, old

    def _match_lines(self, old: Line, new: Line) -> None:
        for pair in zip(old, new, strict=True):
            self._match(*pair)

    def _match_carried_lines(self, old: Sequence[Line], new: Sequence[Line]) -> None:
        """Match footnotes and a table's repeated headings, which the other text flows past."""
        at_breaks = {*self._unmatched_at_breaks(old), *self._unmatched_at_breaks(new)}
        unmatched: dict[Hashable, list[Line]] = defaultdict(list)
        for line in old:
            if line[0] not in self.counterparts:
                unmatched[key_of(line)].append(line)
        for line in new:
            alike = [] if line[0] in self.counterparts else unmatched[key_of(line)]
            if alike and not at_breaks.isdisjoint([alike[0], line]):
                self._match_lines(alike.pop(0), line)

    def _unmatched_at_breaks(self, lines: Sequence[Line]) -> Iterator[Line]:
        """Yield the lines of each short run of unmatched ones that touches a break of pages."""
        breaks = (pair for pair in pairwise(lines) if pair[0][0].page != pair[1][0].page)
        edges = {line for pair in breaks for line in pair}
        for is_matched, group in groupby(lines, lambda line: line[0] in self.counterparts):
            run = list(group)
            if not is_matched and len(run) <= _MOST_CARRIED_LINES and not edges.isdisjoint(run):
                yield from run

    def _aligned_words(self, lines: list[Aligned[Line]]) -> Iterator[Aligned[Word]]:
        """Yield the words of the lines that are equal, and match those of the lines between."""
        for are_equal, group in groupby(lines, _is_paired):
            run = list(group)
            old = [word for pair in run for word in pair.old or ()]
            new = [word for pair in run for word in pair.new or ()]
            if are_equal:
                yield from map(Aligned, old, new)
                continue
            old, new = ([x for x in each if x not in self.counterparts] for each in (old, new))
            for pair in _without_coincidences(align_words(old, new)):
                if pair.old and pair.new:
                    self._match(pair.old, pair.new)
                yield pair


def align_words(old: Sequence[Word], new: Sequence[Word]) -> list[Aligned[Word]]:
    """Pair the words that are equal and in the same order."""
    keys = {word: hash(word.key) for word in (*old, *new)}
    # Three words in a row are unique far more often than one is, so they are matched first.
    phrases = {
        word: (keys[before], keys[word], keys[after])
        for side in (old, new)
        for before, word, after in zip(side, side[1:], side[2:], strict=False)
    }
    return align(
        old, new, [phrases.get, keys.get], lambda a, b: keys[a] == keys[b], can_move=lambda _: False
    )


def _without_coincidences(words: list[Aligned[Word]]) -> Iterator[Aligned[Word]]:
    """Unpair a word or two that stand amid rewritten text, as "the" may by chance."""
    runs = [list(group) for _, group in groupby(words, _is_paired)]
    lengths = [0, *map(len, runs), 0]
    for index, run in enumerate(runs):
        is_amid = min(lengths[index], lengths[index + 2]) >= _LEAST_REWRITTEN
        if _is_paired(run[0]) and len(run) <= _LONGEST_COINCIDENCE and is_amid:
            yield from (Aligned(pair.old, None) for pair in run)
            yield from (Aligned(None, pair.new) for pair in run)
        else:
            yield from run


def _is_paired(pair: Aligned[Any]) -> bool:
    return bool(pair.old and pair.new)


def _realigned(words: list[Aligned[Word]]) -> Iterator[Word]:
    """Yield both versions of each run of words that moved sideways, if nothing pushed it there.

    A change beside it would, and so would a new break of pages or columns.
    """
    pairs = [(old, new) if old and new else None for old, new, _ in words]
    is_pushed = [False, *(_is_disturbed(*each) for each in pairwise(pairs)), False]
    for is_shifted, group in groupby(enumerate(pairs), lambda each: _is_shifted(each[1])):
        run = dict(group)
        if is_shifted and not (is_pushed[min(run)] or is_pushed[max(run) + 1]):
            yield from (word for pair in run.values() for word in pair or ())


def _is_shifted(pair: _Kept | None) -> bool:
    return pair is not None and abs(pair[0].box.left - pair[1].box.left) > _LEAST_SHIFT


def _is_disturbed(pair: _Kept | None, following: _Kept | None) -> bool:
    """Return whether either of two neighbours changed, or a break came or went between them."""
    if not (pair and following):
        return True
    before, after = (
        x.page != y.page or y.box.bottom < x.box.top for x, y in zip(pair, following, strict=True)
    )
    return before != after


def _hunks(words: list[Aligned[Word]]) -> Iterator[Hunk]:
    start = 0
    for is_matched, group in groupby(words, _is_paired):
        run = list(group)
        end = start + len(run)
        if not is_matched:
            yield Hunk(
                [pair.old for pair in run if pair.old],
                [pair.new for pair in run if pair.new],
                words[start - 1].new if start else None,
                words[end].new if end < len(words) else None,
            )
        start = end
