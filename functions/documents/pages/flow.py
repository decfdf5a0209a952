"""Pairs the pages through which one text flows, so that each change is beside its counterpart."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from functions.documents.pages.matching import Hunk, Matching
from functions.documents.pages.outlines import are_level
from functions.documents.pages.pairs import Box
from functions.documents.pages.printed import PrintedPage
from functions.documents.pages.words import Word

_CLEARANCE = 0.005  # So that the mark of a gap covers no letter.


@dataclass
class Edits:
    """What changed on one page of a pair."""

    words: list[Word] = field(default_factory=list)
    gaps: list[Box] = field(default_factory=list)
    """Where the words would be that only the other page has."""


@dataclass
class Facing:
    """An old and a new page to show side by side. A page that came or went faces none."""

    old: PrintedPage | None
    new: PrintedPage | None
    old_edits: Edits = field(default_factory=Edits)
    new_edits: Edits = field(default_factory=Edits)


class Flow:
    """Some consecutive pages of each version, whose words are matched across their breaks."""

    def __init__(self, old: Sequence[PrintedPage], new: Sequence[PrintedPage]) -> None:
        self._old, self._new = ({page.position: page for page in each} for each in (old, new))
        self.matching = Matching(*([x for page in each for x in page.body] for each in (old, new)))
        self._partners = {page: self._partner_of(page) for page in (*old, *new)}
        self._facings: dict[tuple[PrintedPage | None, PrintedPage | None], Facing] = {}

    def facings(self) -> list[Facing]:
        """Return the pairs in order, with every new page, and every old one that has a change."""
        for hunk in self.matching.hunks:
            self._add_hunk(hunk)
        for page in self._new.values():
            if not any(page in pair for pair in self._facings):
                self._facing(page, self._partners[page])
        return list(self._in_order())

    def _other_version(self, page: PrintedPage) -> dict[int, PrintedPage]:
        return self._new if self._is_old(page) else self._old

    def _is_old(self, page: PrintedPage) -> bool:
        return self._old.get(page.position) is page

    def _partner_of(self, page: PrintedPage) -> PrintedPage | None:
        """Return the page of the other version that has most of this one's words, if any has."""
        counterparts = filter(None, map(self.matching.counterparts.get, page.words))
        shared = Counter(each.page for each in counterparts).most_common(1)
        return self._other_version(page)[shared[0][0]] if shared else None

    def _facing(self, page: PrintedPage, other: PrintedPage | None) -> Facing:
        pair = (page, other) if self._is_old(page) else (other, page)
        return self._facings.setdefault(pair, Facing(*pair))

    def _edits(self, page: PrintedPage, other: PrintedPage | None) -> Edits:
        facing = self._facing(page, other)
        return facing.old_edits if self._is_old(page) else facing.new_edits

    def _add_hunk(self, hunk: Hunk) -> None:
        """Put a hunk's old words beside its new ones. Wholly changed pages face only each other."""
        words: dict[PrintedPage, list[Word]] = defaultdict(list)
        for pages, changed in ((self._old, hunk.old), (self._new, hunk.new)):
            for word in changed:
                words[pages[word.page]].append(word)
        whole = [page for page in words if not self._partners[page]]
        for alike in (whole, [page for page in words if self._partners[page]]):
            old, new = (
                [x for x in alike if self._is_old(x)],
                [x for x in alike if not self._is_old(x)],
            )
            for had, has in zip_longest(old, new):
                if had and has:
                    self._edits(had, has).words += words[had]
                    self._edits(has, had).words += words[has]
                else:
                    self._add_one_sided(had or has, words[had or has], hunk)

    def _add_one_sided(self, page: PrintedPage, words: list[Word], hunk: Hunk) -> None:
        """Put words that only one version has beside the place where the other lacks them."""
        counterparts, other = self.matching.counterparts, self._partners[page]
        ends = [each for each in (hunk.previous, hunk.next) if each]
        here = {end: counterparts[end] if self._is_old(page) else end for end in ends}
        on_page = [end for end in ends if here[end].page == page.position]
        on_line = [x for x in on_page if any(are_level(here[x].box, word.box) for word in words)]
        if neighbour := next(iter(on_line or on_page), None):
            there = counterparts[here[neighbour]]
            left, right = there.box.left - _CLEARANCE, there.box.right + _CLEARANCE
            edge = right if neighbour is hunk.previous else left
            other = self._other_version(page)[there.page]
            self._edits(other, page).gaps.append(there.box._replace(left=edge, right=edge))
        self._edits(page, other).words += words

    def _in_order(self) -> Iterator[Facing]:
        """Yield the pairs in the new order, with each removed page where it used to be."""
        pending = sorted((x for x in self._facings.values() if not x.new), key=_positions)
        for facing in sorted((x for x in self._facings.values() if x.new), key=_positions):
            while pending and facing.old and _positions(pending[0])[1] < facing.old.position:
                yield pending.pop(0)
            yield facing
        yield from pending


def _positions(facing: Facing) -> tuple[int, int]:
    return facing.new.position if facing.new else 0, facing.old.position if facing.old else 0
