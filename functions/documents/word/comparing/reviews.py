"""Works out which of the old version's tracked changes were accepted, and which rejected.

They are then settled in a copy of the old version, and the new one is compared with that copy. So
a wrong guess hides nothing: whatever the guess does not explain is left for the diff to show.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from functions.documents.compare.changes import Difference
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of, word_attribute
from functions.documents.word.comparing.verdicts import Verdicts, by_properties, by_text
from functions.documents.word.revisions.changes import Change, Changes, marks_by_story, text_in
from functions.documents.word.revisions.describing import Describer
from functions.documents.word.revisions.marked_text import MarkedText
from functions.documents.word.revisions.marks import marked_stories
from functions.documents.word.revisions.settling import settle_in_stories


class Review(NamedTuple):
    """The accepting and rejecting of some tracked changes."""

    changes: list[Difference]
    result: Package
    """The old version after it."""


def possible_reviews(old: Package, new: Package) -> Iterator[Review]:
    """Yield the likeliest review that leads from one version towards the other, and any other."""
    if not _marks_gone(old, new):
        yield Review([], old)
        return
    first = _Guess(old, new, in_doubt=True)
    if first.doubts and first.is_mostly_rejection:
        yield _Guess(old, new, in_doubt=False).review
    yield first.review
    if first.doubts and not first.is_mostly_rejection:
        yield _Guess(old, new, in_doubt=False).review


class _Guess:
    """A review in which a change is accepted if that is in doubt, or is rejected."""

    def __init__(self, old: Package, new: Package, *, in_doubt: bool) -> None:
        self._copy = copy = old.copy()
        gone, whole = _changes_gone(copy, new)
        describer = copy.view(Describer)
        described = {each: (describer.address(each), describer.phrase(each)) for each in gone}
        texts = copy.view(MarkedText).text, new.view(MarkedText).text
        verdicts = by_text(gone, *texts, in_doubt=in_doubt)
        self.doubts = verdicts != by_text(gone, *texts, in_doubt=not in_doubt)
        self._settle(verdicts)
        formats = by_properties([each for each in gone if each.kind == "format"], copy, new)
        self._settle(formats)
        verdicts |= formats
        self.is_mostly_rejection = 2 * sum(verdicts.values()) < len(verdicts)
        # Without any sign of a review, text that has lost its marks was simply overwritten.
        rest = [x for x in whole if x not in verdicts and (verdicts or not _has_text(x))]
        self._settle(guessed := dict.fromkeys(rest, in_doubt))
        self.doubts |= bool(rest)
        verbs = {x: "accepted" if yes else "rejected" for x, yes in (verdicts | guessed).items()}
        changes = [
            Difference(address, "setting", None, f"{verbs[each]} {phrase}")
            for each, (address, phrase) in described.items()
            if each in verbs
        ]
        self.review = Review(changes, Package(copy.snapshot(), old.filename))

    def _settle(self, verdicts: Verdicts) -> None:
        for accept in (True, False):
            if chosen := [each for each, verdict in verdicts.items() if verdict == accept]:
                settle_in_stories(self._copy, marks_by_story(chosen), accept=accept)


def _has_text(change: Change) -> bool:
    return any(text_in(each.mark) for each in change.spans)


def _changes_gone(old: Package, new: Package) -> tuple[list[Change], list[Change]]:
    """Return as much of each change as the new version lacks, and those that it lacks wholly."""
    marks = _marks_gone(old, new)
    gone, whole = [], []
    for change in old.view(Changes).all:
        if spans := [each for each in change.spans if each.mark in marks]:
            gone.append(Change(spans, change.id))
            if len(spans) == len(change.spans):
                whole.append(gone[-1])
    return gone, whole


def _marks_gone(old: Package, new: Package) -> set[Element]:
    """Return the old version's marks that the new one lacks, though Word renumbers them all."""
    left = [x for marks in marked_stories(old).values() for x in marks]
    unmatched = [x for marks in marked_stories(new).values() for x in marks] if left else []
    for key in _KEYS:
        alike: dict[Hashable, list[Element]] = defaultdict(list)
        for mark in reversed(unmatched):
            alike[key(mark)].append(mark)
        left = [x for x in left if not alike.get(key(x)) or alike[key(x)].pop() is None]
        unmatched = [mark for marks in alike.values() for mark in reversed(marks)]
    return set(left)


def _signature(mark: Element) -> Hashable:
    return tag_of(mark), word_attribute(mark, "author"), word_attribute(mark, "date")


_KEYS: list[Callable[[Element], Hashable]] = [
    lambda mark: (_signature(mark), word_attribute(mark, "id"), text_in(mark)),
    lambda mark: (_signature(mark), text_in(mark)),
    _signature,
    lambda mark: (tag_of(mark), text_in(mark) or mark),  # It is now in another's name.
]
