"""Shares out a paragraph's new text, which has no marks, among the formats that it has."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.paragraphs.differences import Change, changed, changes_between
from functions.documents.paragraphs.marks import Draft, Words
from functions.documents.paragraphs.segments import Group, Kind, Segment


class _Leaf(NamedTuple):
    """A segment, where it is in the paragraph's text, and how many groups it is in."""

    segment: Segment
    start: int
    end: int
    depth: int
    is_anchor: bool
    """Whether it is all the text of a comment's range or a bookmark."""

    def part_of(self, change: Change) -> Change:
        """Return the removal of those characters of a change that are in this segment."""
        start, end = max(change.start, self.start), min(change.end, self.end)
        return Change(start - self.start, end - self.start, "")

    def words_in(self, change: Change) -> int:
        """Return how much of a change's old text it has, without the spaces round that."""
        start, end, _ = self.part_of(change)
        return len(self.segment.text[start:end].strip())


class PlainDraft:
    """Works out which segment each changed word belongs in."""

    def __init__(self, root: Group, text: str) -> None:
        self._leaves = list(_leaves_of(root))
        self._starts = [each.start for each in self._leaves]
        self._ends = [each.end for each in self._leaves]
        self._changes: dict[Segment, list[Change]] = defaultdict(list)
        self.is_guess = False
        """Whether some new words replace old ones in several formats, and so got just one."""
        old = root.text
        for change in changes_between(old, text):
            self._share_out(change, old[change.start : change.end])
        self.draft = self._draft_of(root)

    def _share_out(self, change: Change, old: str) -> None:
        first, last = bisect_left(self._ends, change.start), bisect_right(self._starts, change.end)
        near = self._leaves[first:last]
        touched = [x for x in near if x.start < change.end and change.start < x.end]
        if len(old) == len(change.new) and old.lower() == change.new.lower():
            for leaf in touched:  # Only the case differs, so each letter keeps its format.
                start, end, _ = leaf.part_of(change)
                new = change.new[leaf.start - change.start + start :][: end - start]
                self._changes[leaf.segment].append(Change(start, end, new))
            return
        receiver = _receiver(touched, change) if touched else self._receiver_between(near)
        for leaf in touched or [receiver]:
            new = change.new if leaf is receiver else ""
            self._changes[leaf.segment].append(leaf.part_of(change)._replace(new=new))
        self.is_guess |= bool(change.new) and sum(x.words_in(change) > 0 for x in touched) > 1

    def _receiver_between(self, near: list[_Leaf]) -> _Leaf:
        """Return the segment for words that are added where several meet.

        They stay out of links and fields, and follow a footnote's reference. At an end of the
        paragraph they take the format there, as typing would.
        """
        usual = min(reversed(near), key=lambda x: (x.depth, not x.segment.is_usual))
        others = [each for each in near if each is not usual]
        is_at_end = len(others) == 1 and not usual.segment.text
        return others[0] if is_at_end and others[0].segment.can_grow else usual

    def _draft_of(self, group: Group) -> Draft:
        items: list[Words | Draft] = [
            self._draft_of(each)
            if isinstance(each, Group)
            else Words(each, changed(each.text, self._changes[each]))
            for each in group.children
        ]
        return Draft(group, items)


def _receiver(touched: list[_Leaf], change: Change) -> _Leaf:
    """Return the segment for words that replace others: the most ordinary that had some."""

    def rank(leaf: _Leaf) -> tuple[object, ...]:
        length = leaf.words_in(change)
        return not length, leaf.depth, not leaf.segment.is_usual

    best = min(touched, key=rank)
    # A comment or a bookmark on some of the old words would be left on none.
    swallowed = (x for x in touched if change.start <= x.start and x.end <= change.end)
    anchors = (x for x in swallowed if x.is_anchor and x.segment.format == best.segment.format)
    return next(anchors, best)


def _leaves_of(root: Group) -> Iterator[_Leaf]:
    position = 0
    anchors: set[Segment | Group] = set()
    for each, depth in root.descendants():
        if isinstance(each, Segment):
            yield _Leaf(each, position, position + len(each.text), depth, each in anchors)
            position += len(each.text)
        elif each.kind is Kind.RANGE and len(each.children) == 1:
            anchors.update(each.children)
