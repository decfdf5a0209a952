"""Decides whether two sides' changes to the wording of a paragraph can both be made."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, product

from functions.documents.paragraphs.merging.edits import Hunk
from functions.documents.paragraphs.merging.sentences import ends_a_sentence, sentences_in
from functions.documents.paragraphs.merging.tokens import Token, wording_of

SAME_WORDS = "both changed the same or neighbouring words"
REWRITTEN = "one changed a sentence that the other rewrote or deleted"
MOVED_AND_DELETED = "one moved it, and the other deleted it"
SAME_PLACE = "both added something at the same place"
ATTACHED_TO_CHANGED = "one attached something to words that the other changed or deleted"

_WRAPPING = ("open", "close")
_FEWEST_WORDS_BETWEEN = 2
_SHARE_THAT_REWRITES = 0.5
_SHARE_THAT_REPLACES = 0.75


class Clashes:
    """Holds the hunks of two sides against each other, leaving out those that both made."""

    def __init__(self, base: list[Token], ones: list[Hunk], others: list[Hunk]) -> None:
        self._base = base
        common = {each.key for each in ones} & {each.key for each in others}
        self._sides = [[x for x in side if x.key not in common] for side in (ones, others)]
        self._deleted_by_both = [x for x in ones if x.key in common and not x.adds_words]
        sentences = sentences_in(base)
        self._sentence_at = [number for number, each in enumerate(sentences) for _ in each]
        self._lengths = [_count_words(each) for each in sentences]
        self._words_before = [
            0,
            *accumulate(each.kind == "word" and each.is_wording for each in base),
        ]
        self._visible_before = [0, *accumulate(each.is_visible for each in base)]
        self._by_sentence = [self._grouped(side) for side in self._sides]

    @property
    def share_a_sentence(self) -> bool:
        """Whether both sides changed the wording of one sentence."""
        return bool(self._by_sentence[0].keys() & self._by_sentence[1].keys())

    def reason(self) -> str | None:
        """Return why the changes cannot both be made, or None if they can."""
        neighbours = [(a, b) for a, b in self.neighbours() if not (a.is_computed or b.is_computed)]
        if self._edits_a_rewritten_sentence() or self._adds_to_a_replaced_text():
            return REWRITTEN
        if self._moves_what_the_other_deleted():
            return MOVED_AND_DELETED
        return next(filter(None, (self._between(*each) for each in neighbours)), None)

    def neighbours(self) -> Iterator[tuple[Hunk, Hunk]]:
        """Yield the hunks of the two sides that overlap, or have too few words between them."""
        ones, others = self._sides
        words, first = self._words_before, 0
        for one in ones:
            reach = words[one.start] - _FEWEST_WORDS_BETWEEN
            while first < len(others) and words[others[first].end] <= reach:
                first += 1
            for at in range(first, len(others)):
                if words[others[at].start] - words[one.end] >= _FEWEST_WORDS_BETWEEN:
                    break
                yield one, others[at]

    def _between(self, one: Hunk, other: Hunk) -> str | None:
        if not (one.changes_wording and other.changes_wording):
            quiet, loud = (other, one) if one.changes_wording else (one, other)
            return self._of_anchors(quiet, loud) or (
                None if loud.changes_wording else self._of_anchors(loud, quiet)
            )
        shared = self._base[max(one.start, other.start) : min(one.end, other.end)]
        if any(each.is_visible for each in shared) or self._sentences(one) & self._sentences(other):
            return SAME_WORDS
        if _adds_inside(one, other) or _adds_inside(other, one):
            return SAME_WORDS
        visible = self._visible_before
        if visible[max(one.start, other.start)] > visible[min(one.end, other.end)]:
            return None
        for adding, beside in ((one, other), (other, one)):
            if adding.adds_words and not adding.removes_words:
                if not beside.removes_words:
                    return SAME_PLACE
                if not beside.adds_words:
                    return REWRITTEN
                if not self._sentences(adding):
                    return None  # Whole sentences go before the next, however that now begins.
        return SAME_PLACE if one.start == other.start and one.added and other.added else None

    def _of_anchors(self, quiet: Hunk, other: Hunk) -> str | None:
        """Judge a hunk that changes no wording, such as the start of a new comment."""
        shared = self._base[max(quiet.start, other.start) : min(quiet.end, other.end)]
        only_unwrap = not any(x.kind in _WRAPPING for x in (*quiet.added, *other.added))
        harmless = ("anchor", *_WRAPPING) if only_unwrap else ("anchor",)
        if other.added and any(each.kind not in harmless for each in shared):
            return SAME_WORDS
        if _adds_inside(quiet, other) and (other.removes_words or other.added):
            return ATTACHED_TO_CHANGED
        is_deletion = other.removes_words and not other.added
        if is_deletion and quiet.start == other.end and quiet.added:
            return None if quiet.added[0].starts_a_range else ATTACHED_TO_CHANGED
        return None

    def _edits_a_rewritten_sentence(self) -> bool:
        ones, others = self._by_sentence
        for number, side in product(ones.keys() & others.keys(), self._by_sentence):
            removed = Counter(
                self._sentence_at[at]
                for hunk in side[number]
                for at in range(hunk.start, hunk.end)
                if self._base[at].kind == "word" and self._base[at].is_wording
            )
            if removed[number] >= _SHARE_THAT_REWRITES * self._lengths[number] > 0:
                return True
        return False

    def _adds_to_a_replaced_text(self) -> bool:
        """Return whether one side added a sentence to what the other made another paragraph of."""
        enough = _SHARE_THAT_REPLACES * sum(self._lengths)
        return any(
            0 < enough <= sum(_count_words(each.removed) for each in replacing)
            and any(each.adds_words and not self._sentences(each) for each in adding)
            for replacing, adding in (self._sides, self._sides[::-1])
        )

    def _moves_what_the_other_deleted(self) -> bool:
        added = {wording_of(x.added).strip() for side in self._sides for x in side if x.adds_words}
        return any(wording_of(each.removed).strip() in added for each in self._deleted_by_both)

    def _grouped(self, hunks: list[Hunk]) -> dict[int, list[Hunk]]:
        grouped = defaultdict(list)
        for hunk in hunks:
            if hunk.changes_wording and not hunk.is_computed:
                for number in self._sentences(hunk):
                    grouped[number].append(hunk)
        return grouped

    def _sentences(self, hunk: Hunk) -> set[int]:
        """Return the sentences that a hunk changes. One that adds whole sentences changes none."""
        at = self._sentence_at
        if hunk.removes_words:
            return {at[x] for x in range(hunk.start, hunk.end) if self._base[x].is_visible}
        before = self._visible_from(hunk.start - 1, step=-1)
        after = self._visible_from(hunk.end, step=1)
        if before is not None and after is not None and at[before] == at[after]:
            return {at[before]}
        if before is not None and not ends_a_sentence(self._base[max(before - 3, 0) : before + 1]):
            return {at[before]}
        if after is None or not hunk.adds_words or ends_a_sentence(hunk.added):
            return set()
        return set() if self._base[after].is_boundary else {at[after]}

    def _visible_from(self, start: int, step: int) -> int | None:
        positions = range(start, len(self._base) if step > 0 else -1, step)
        found = (x for x in positions if self._base[x].is_visible or self._base[x].is_boundary)
        return next(found, None)


def _adds_inside(hunk: Hunk, other: Hunk) -> bool:
    return bool(hunk.added) and other.start < hunk.start < other.end


def _count_words(tokens: list[Token]) -> int:
    return sum(each.kind == "word" and each.is_wording for each in tokens)
