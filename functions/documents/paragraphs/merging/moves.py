"""Finds text that both sides seem to have removed, though one of them only moved it.

An alignment does not show such a move, so a merge would bring back what the other side deleted.
"""

import re
from collections.abc import Callable, Iterator

from functions.documents.compare.alignment import text_similarity
from functions.documents.compare.nodes import Node
from functions.documents.merging.sequences import Slot

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\n])")
_SHORTEST_SENTENCE = 16
_MUCH_THE_SAME = 0.7
_MOST_COMPARED = 50

_Text = Callable[[Node], str]


def moved_blocks(slots: list[Slot[Node]], text: _Text) -> Iterator[Slot[Node]]:
    """Yield the blocks that both lack, if a block that only one added has much the same text."""
    alone = (x.source or x.target for x in slots if not (x.base or (x.source and x.target)))
    added = [text(each) for each in alone if each]
    lines = {line for each in added for line in each.splitlines()}
    for slot in slots:
        if slot.base and not (slot.source or slot.target) and (was := text(slot.base)).strip():
            scores = (text_similarity(was, each) for each in added[:_MOST_COMPARED])
            if lines.issuperset(was.splitlines()) or max(scores, default=0) >= _MUCH_THE_SAME:
                yield slot


def moved_sentences(passages: list[list[Slot[Node]]], text: _Text) -> Iterator[Slot[Node]]:
    """Yield the first block of each passage that both took a sentence from, if one put it back."""
    found = [_sentences_by_version(each, text) for each in passages]
    added = {each for base, source, target in found for each in (source ^ target) - base}
    for passage, (base, source, target) in zip(passages, found, strict=True):
        if not added.isdisjoint(base - source - target):
            yield passage[0]


def _sentences_by_version(passage: list[Slot[Node]], text: _Text) -> list[set[str]]:
    """Return the telling sentences of the base, the source and the target, unless all are equal."""
    versions = zip(*((each.base, each.source, each.target) for each in passage), strict=True)
    texts = ["\n".join(text(each) for each in blocks if each) for blocks in versions]
    if len(set(texts)) == 1:
        return [set(), set(), set()]
    sentences = (map(str.strip, _SENTENCE_END.split(each)) for each in texts)
    return [{x for x in each if len(x) >= _SHORTEST_SENTENCE} for each in sentences]
