"""Finds the words that differ between two texts."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby, pairwise, takewhile
from operator import eq
from typing import NamedTuple

_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|\s+|.", re.DOTALL)
_CLAUSE = re.compile(r"[^.;>\n]*[.;>\n]|[^.;>\n]+")
_CONTEXT_WORDS = 3
_MOST_MATCHED = 600
"""Matching takes quadratic time, so a longer span is matched by clauses or counts as rewritten."""


class Span(NamedTuple):
    """A run of words in the old text, and what stands in its place in the new text."""

    before: str
    after: str

    @property
    def is_same(self) -> bool:
        return self.before == self.after


def word_spans(before: str, after: str) -> list[Span]:
    """Divide two texts into spans that are the same in both, and spans that differ."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    head, tail = "".join(old[:start]), "".join(old[len(old) - end :])
    middle = _middle_spans(old[start : len(old) - end], new[start : len(new) - end])
    return [each for each in (Span(head, head), *middle, Span(tail, tail)) if any(each)]


def context_words(words: list[Span]) -> Iterator[tuple[str, ...]]:
    """Yield the few words on either side of each change."""
    for left, right in pairwise(words):
        near = left.before.split()[-_CONTEXT_WORDS:] if left.is_same else right.before.split()
        yield tuple(near[:_CONTEXT_WORDS])


def _shared(old: list[str], new: list[str]) -> int:
    """Return how many tokens the two lists share at their start."""
    return sum(takewhile(bool, map(eq, old, new)))


def _middle_spans(old: list[str], new: list[str]) -> list[Span]:
    """Match two lists of tokens. Long ones are first matched by clauses, and then within those."""
    if max(len(old), len(new)) <= _MOST_MATCHED:
        return _matched(old, new)
    spans = []
    for span in _matched(*(_CLAUSE.findall("".join(each)) for each in (old, new))):
        spans += [span] if span.is_same else _matched(*map(_TOKEN.findall, span))
    return _with_same_joined(spans)


def _with_same_joined(spans: list[Span]) -> list[Span]:
    """Join the spans that are the same in both texts and follow one another."""
    joined = []
    for is_same, run in groupby(spans, lambda span: span.is_same):
        if is_same:
            text = "".join(each.before for each in run)
            joined.append(Span(text, text))
        else:
            joined += run
    return joined


def _matched(old: list[str], new: list[str]) -> list[Span]:
    if max(len(old), len(new)) > _MOST_MATCHED:
        return [Span("".join(old), "".join(new))]
    found: list[Span] = []
    for _, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        span = Span("".join(old[a:b]), "".join(new[c:d]))
        # A space between two changed words would break one phrase into many.
        if found and not found[-1].is_same and (not span.is_same or span.before.isspace()):
            last = found.pop()
            span = Span(last.before + span.before, last.after + span.after)
        found.append(span)
    return found
