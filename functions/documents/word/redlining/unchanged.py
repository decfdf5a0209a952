"""Finds the long stretches of a body that are the same in both versions, so need not be read."""

from collections import Counter
from collections.abc import Iterator

from functions.documents.word.redlining.blocks import Child

_SHORTEST = 11  # `pairing` may find that fewer paragraphs than this have moved.
_PARAGRAPHS_AND_TABLES = (b"<w:p>", b"<w:p ", b"<w:p/", b"<w:tbl>")


def unchanged_stretches(old: list[Child], new: list[Child]) -> tuple[list[range], list[range]]:
    """Return the positions of each stretch in the old version, and then those in the new.

    If anything has moved there are none, since it takes every block to tell what moved past what.
    """
    before, after = [xml for _, xml in old], [xml for _, xml in new]
    counts = Counter(before)
    positions = {xml: at for at, xml in enumerate(before) if counts[xml] == 1}
    in_old, in_new = [], []
    old_end = new_end = 0
    for at, xml in enumerate(after):
        if at < new_end or (start := positions.get(xml)) is None:
            continue
        if start < old_end:
            return [], []
        same = list(_equal_from(before, start, after, at))
        old_end, new_end = start + len(same), at + len(same)
        # A change may involve the mark of the nearest paragraph that has no revisions.
        unmarked = [offset for offset, each in enumerate(same) if b"author=" not in each]
        if len(unmarked) >= _SHORTEST:
            in_old.append(range(start + unmarked[0] + 1, start + unmarked[-1]))
            in_new.append(range(at + unmarked[0] + 1, at + unmarked[-1]))
    return in_old, in_new


def _equal_from(before: list[bytes], start: int, after: list[bytes], at: int) -> Iterator[bytes]:
    """Yield the paragraphs and tables that two lists share, from a position in each."""
    for offset in range(min(len(before) - start, len(after) - at)):
        xml = after[at + offset]
        if xml != before[start + offset] or not xml.startswith(_PARAGRAPHS_AND_TABLES):
            return
        yield xml
