"""Finds the paragraphs that a side split or joined, which must be merged as one text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from functions.documents.compare.alignment import Aligned
from functions.documents.compare.nodes import Node
from functions.documents.merging.sequences import Slot

_MOSTLY = 0.7
_FARTHEST = 30
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")


def passages_in(
    slots: list[Slot[Node]],
    alignments: Sequence[list[Aligned[Node]]],
    text: Callable[[Node], str],
    paragraph: str,
) -> Iterator[list[Slot[Node]]]:
    """Yield the slots in order, alone or together with those that text has passed to or from."""
    positions = {
        x: at for at, slot in enumerate(slots) for x in (slot.base, slot.source, slot.target)
    }
    ends = list(range(len(slots)))
    for aligned in alignments:
        for pair in _sharing_text(aligned, text, paragraph):
            first, last = sorted(positions[each] for each in pair)
            ends[first] = max(ends[first], last)
    start = end = 0
    for at in range(len(slots)):
        if (end := max(end, ends[at])) == at:
            yield slots[start : at + 1]
            start = at + 1


def _sharing_text(
    aligned: list[Aligned[Node]], text: Callable[[Node], str], paragraph: str
) -> Iterator[tuple[Node, Node]]:
    """Yield each edited paragraph with the neighbours that were split from it or joined to it."""

    def words(block: Node) -> Counter[str]:
        return Counter(_WORD.findall(text(block).casefold()))

    for at, (old, new, _) in enumerate(aligned):
        if not (old and new) or old.name != paragraph or text(old) == text(new):
            continue
        lost, gained = words(old) - words(new), words(new) - words(old)
        for side in (aligned[max(at - _FARTHEST, 0) : at][::-1], aligned[at + 1 : at + _FARTHEST]):
            for each in side:
                block = each.old or each.new
                if block is None or (each.old and each.new) or block.name != paragraph:
                    break
                own = words(block)
                found = (own & (gained if each.old else lost)).total()
                if found and found >= _MOSTLY * own.total():
                    yield old, block
