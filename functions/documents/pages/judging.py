"""Decides how the two pages of a pair differ, and what to outline on them."""

from collections.abc import Hashable, Iterator, Set
from dataclasses import dataclass
from itertools import groupby

from functions.documents.pages.flow import Edits
from functions.documents.pages.matching import Matching, align_words
from functions.documents.pages.outlines import PixelDifference, are_level, boxes_of
from functions.documents.pages.pairs import Box, Mark, PagePair, Verdict
from functions.documents.pages.printed import PrintedPage
from functions.documents.pages.words import Word, key_of

_Marks = tuple[list[Mark], list[Mark]]


@dataclass(frozen=True)
class Judge:
    """Compares an old page with a new one, given the words that changed on them."""

    old: PrintedPage
    new: PrintedPage
    edits: tuple[Edits, Edits]
    matching: Matching
    kept_running_lines: Set[Hashable]
    """The headers and footers that both versions have, on whichever pages."""

    def as_slides(self) -> PagePair:
        """Judge pages on which a change moves nothing but the words next to it."""
        return self._judged([x for page in self._pages for x in self._rewrapped_on(page)])

    def as_flowing(self, *, follows_a_change: bool) -> PagePair:
        """Judge pages on which a change pushes all that comes after it up or down."""
        sides = (self.old, self.new), (self.new, self.old)
        pushed = [word for page, other in sides for word in self._pushed_on(page, other)]
        has_changed_words = any(self._changed_words())
        starts_elsewhere = any(_first_word(page) in pushed for page in self._pages)
        if not has_changed_words:
            is_annotated = self.old.is_annotated or self.new.is_annotated
            words_tell_all = self.old.size == self.new.size and not is_annotated
            if not (follows_a_change and starts_elsewhere and words_tell_all):
                return self._judged([])
            realigned = self._realigned()
            return self._pair("changed" if any(realigned) else "reflowed", *realigned)
        shifted = [x for page in self._pages for x in page.words if self._has_moved(x)]
        # Borders and shading have moved with the text, so pixels say nothing from there down.
        below = [Box(0, min(word.box.top for word in pushed), 1, 1)] if pushed else []
        return self._judged([*boxes_of(shifted), *below], self._realigned())

    @property
    def _pages(self) -> tuple[PrintedPage, PrintedPage]:
        return self.old, self.new

    def _judged(self, only_moved: list[Box], realigned: _Marks = ([], [])) -> PagePair:
        """Outline the changed words, and whatever else differs outside them and these boxes."""
        words = self._changed_words()
        difference = PixelDifference(self.old.pixels(), self.new.pixels())
        if not (difference or any(words)):
            return self._pair("same", [], [])
        old, new = (boxes_of(self._outlined(each, words)) for each in words)
        areas = difference.areas([*old, *new, *only_moved, *self._renumbered_boxes()])
        if not (areas or any(words)):
            numbers = ([Mark("words", x.box) for x in page.numbers] for page in self._pages)
            return self._pair("renumbered", *numbers)
        marks = (
            [
                *known,
                *(Mark("area", each) for each in areas),
                *(Mark("words", each) for each in boxes),
                *(Mark("gap", each) for each in edits.gaps),
            ]
            for boxes, edits, known in zip((old, new), self.edits, realigned, strict=True)
        )
        return self._pair("changed", *marks)

    def _pair(self, verdict: Verdict, old: list[Mark], new: list[Mark]) -> PagePair:
        return PagePair(verdict, self.old.with_marks(old), self.new.with_marks(new))

    def _realigned(self) -> _Marks:
        """Return an outline round each run of text that was indented or aligned in another way."""

        def on(page: PrintedPage) -> list[Mark]:
            runs = groupby(page.words, self.matching.realigned.__contains__)
            return [Mark("area", Box.around(*(x.box for x in run))) for has, run in runs if has]

        return on(self.old), on(self.new)

    def _changed_words(self) -> tuple[list[Word], list[Word]]:
        """Return the words that changed on each page, in its body, header or footer."""
        old, new = (
            [
                x
                for line in page.running
                if key_of(line) not in self.kept_running_lines
                for x in line
            ]
            for page in self._pages
        )
        running = align_words(old, new)
        return (
            [*self.edits[0].words, *(x.old for x in running if x.old and not x.new)],
            [*self.edits[1].words, *(x.new for x in running if x.new and not x.old)],
        )

    @staticmethod
    def _outlined(own: list[Word], words: tuple[list[Word], list[Word]]) -> list[Word]:
        """Leave out a graphic that replaces another in its frame, as its pixels tell more."""
        frames = [{word.box for word in side if not word.text} for side in words]
        return [x for x in own if x.text or not all(x.box in each for each in frames)]

    def _renumbered_boxes(self) -> list[Box]:
        """Return where the printed numbers are, if the page has moved or the count has changed.

        Their whole lines are given, since a longer number moves the words beside it.
        """
        old, new = ((page.number, len(page.document)) for page in self._pages)
        before, after = ([word.text for word in page.numbers] for page in self._pages)
        if old == new or before == after or len(before) != len(after):
            return []
        numbers = [*self.old.numbers, *self.new.numbers]
        running = [word for page in self._pages for line in page.running for word in line]
        beside = [x for x in running if any(are_level(x.box, each.box) for each in numbers)]
        return boxes_of(sorted([*numbers, *beside], key=lambda word: word.box.left))

    def _has_moved(self, word: Word) -> bool:
        """Return whether unchanged text is elsewhere. A graphic that has moved is outlined."""
        is_kept_text = bool(word.text) and word in self.matching.counterparts
        return is_kept_text and not self.matching.is_in_place(word)

    def _pushed_on(self, page: PrintedPage, other: PrintedPage) -> Iterator[Word]:
        """Yield a page's words that are at another height on the other page, or are not on it."""
        for word in page.words:
            counterpart = self.matching.counterparts.get(word)
            if counterpart and not (
                counterpart.page == other.position and self.matching.is_level(word)
            ):
                yield word

    def _rewrapped_on(self, page: PrintedPage) -> Iterator[Box]:
        """Yield the boxes of each run of moved words that touches a change."""
        counterparts = self.matching.counterparts
        ends = (x for hunk in self.matching.hunks for x in (hunk.previous, hunk.next) if x)
        touching = {each for word in ends for each in (word, counterparts[word])}
        for has_moved, group in groupby(page.words, self._has_moved):
            if has_moved and not touching.isdisjoint(run := list(group)):
                yield from boxes_of(run)


def _first_word(page: PrintedPage) -> Word:
    words = page.words
    return next((each for each in words if each.text), words[0])
