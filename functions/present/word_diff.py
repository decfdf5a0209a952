"""Which words differ between two texts."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|\s+|.", re.DOTALL)
_NEIGHBOURS = 3
_MOST_MATCHED = 600
"""Matching takes quadratic time, so a longer stretch counts as rewritten."""


class Stretch(NamedTuple):
    before: str
    after: str

    @property
    def is_same(self) -> bool:
        return self.before == self.after


def stretches(before: str, after: str) -> list[Stretch]:
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    head, tail = "".join(old[:start]), "".join(old[len(old) - end :])
    middle = _matched(old[start : len(old) - end], new[start : len(new) - end])
    return [each for each in (Stretch(head, head), *middle, Stretch(tail, tail)) if any(each)]


def neighbours(words: list[Stretch]) -> Iterator[tuple[str, ...]]:
    """The few words on either side of each change."""
    for left, right in pairwise(words):
        near = left.before.split()[-_NEIGHBOURS:] if left.is_same else right.before.split()
        yield tuple(near[:_NEIGHBOURS])


def _shared(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _matched(old: list[str], new: list[str]) -> list[Stretch]:
    if max(len(old), len(new)) > _MOST_MATCHED:
        return [Stretch("".join(old), "".join(new))]
    found: list[Stretch] = []
    for _, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        stretch = Stretch("".join(old[a:b]), "".join(new[c:d]))
        # A space between two changed words would break one phrase into many.
        if found and not found[-1].is_same and (not stretch.is_same or stretch.before.isspace()):
            last = found.pop()
            stretch = Stretch(last.before + stretch.before, last.after + stretch.after)
        found.append(stretch)
    return found
