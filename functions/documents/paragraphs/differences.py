"""Finds the words in which a new text differs from an old one."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from functions.documents.compare.alignment import align

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\t\n]|\d+(?:[.,]\d+)*|[^\W\d\u3040-\u9fff]+|\S")
_MOST_PAIRED_BY_POSITION = 4

_Words = Sequence[re.Match[str]]
_Rule = Callable[[_Words, _Words], Iterable[tuple[int, int]]]
"""Returns the indexes, in order, of old and new words that stand for each other."""


class Change(NamedTuple):
    """New text for the characters `[start:end]` of an old text."""

    start: int
    end: int
    new: str


def changes_between(old: str, new: str) -> list[Change]:
    """Return the changes, in order, that turn one text into another. Each is of whole words."""
    olds, news = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    changes = []
    old_end = new_end = 0
    for was, now in _paired(olds, news, (_breaks, _same_words, _numbers, _by_position)):
        changes += _in_gap(old, old_end, was.start(), new[new_end : now.start()])
        if was[0] != now[0]:
            changes.append(Change(*was.span(), now[0]))
        old_end, new_end = was.end(), now.end()
    return changes + _in_gap(old, old_end, len(old), new[new_end:])


def changed(text: str, changes: Iterable[Change]) -> str:
    """Return a text with some changes made. They come in order, and do not overlap."""
    pieces, position = [], 0
    for start, end, new in changes:
        pieces += [text[position:start], new]
        position = end
    return "".join([*pieces, text[position:]])


def _in_gap(old: str, start: int, end: int, new: str) -> list[Change]:
    """Return the change between two pairs of words, without the spaces that stay at its ends."""
    first, last = 0, len(new)
    while start < end and first < last and old[start] == new[first] and new[first].isspace():
        start, first = start + 1, first + 1
    while start < end and first < last and old[end - 1] == new[last - 1] and old[end - 1].isspace():
        end, last = end - 1, last - 1
    return [] if old[start:end] == new[first:last] else [Change(start, end, new[first:last])]


def _paired(
    olds: _Words, news: _Words, rules: Sequence[_Rule]
) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Yield the pairs that the first rule finds, and those that later rules find between them."""
    if not (olds and news and rules):
        return
    next_old = next_new = 0
    for old, new in rules[0](olds, news):
        yield from _paired(olds[next_old:old], news[next_new:new], rules[1:])
        yield olds[old], news[new]
        next_old, next_new = old + 1, new + 1
    yield from _paired(olds[next_old:], news[next_new:], rules[1:])


def _breaks(olds: _Words, news: _Words) -> Iterable[tuple[int, int]]:
    """Pair tabs and breaks first, since a page break that was written anew would be a line's."""
    return _one_for_one(olds, news, str.isspace)


def _same_words(olds: _Words, news: _Words) -> Iterable[tuple[int, int]]:
    was, now = ([(n, x[0].casefold()) for n, x in enumerate(words)] for words in (olds, news))
    shared = {word for _, word in was} & {word for _, word in now}
    was, now = ([each for each in words if each[1] in shared] for words in (was, now))
    pairs = align(was, now, [lambda x: x[1]], lambda a, b: a[1] == b[1], can_move=lambda _: False)
    return [(old[0], new[0]) for old, new, _ in pairs if old and new]


def _numbers(olds: _Words, news: _Words) -> Iterable[tuple[int, int]]:
    return _one_for_one(olds, news, lambda word: word[0].isdigit())


def _by_position(olds: _Words, news: _Words) -> Iterable[tuple[int, int]]:
    """Pair a few words with as many. In a longer passage, the same count is a coincidence."""
    if len(olds) > _MOST_PAIRED_BY_POSITION or len(olds) != len(news):
        return []
    return _one_for_one(olds, news, lambda word: not word.isspace())


def _one_for_one(
    olds: _Words, news: _Words, is_wanted: Callable[[str], bool]
) -> Iterable[tuple[int, int]]:
    was, now = ([n for n, x in enumerate(words) if is_wanted(x[0])] for words in (olds, news))
    return zip(was, now, strict=True) if len(was) == len(now) else []
