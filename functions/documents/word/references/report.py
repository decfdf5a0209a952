"""Collects what bringing references up to date did and left, and words it as notes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from functions.documents.editing.notes import Routine
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.story import Story
from ontology.errors import listing

_MOST_LISTED = 50


class Outcome(Enum):
    """What became of a reference. The value is the note that lists all of its kind."""

    UPDATED = "These fields were brought up to date: {}."
    CONTENTS = "These entries of the contents followed: {}."
    FOLLOWED = "These references are typed as plain text, and followed their clauses: {}."
    ORPHANED = (
        "What these references pointed at was deleted, and they now say so in plain text: {}. "
        "Reword them with replace or set_text."
    )
    UNLINKED = "What these references pointed at was deleted, so they are now plain text: {}."
    RESTORED = "These paragraphs had lost their bookmarks, and references lead to them again: {}."
    LEFT = (
        "What these references point at has changed, and they were left, since they are locked, "
        "differed from it already or cannot be worked out: {}. Change them with replace, or call "
        "update_references."
    )
    FORMULA = (
        "These formulas and conditions depend on what changed, and keep their old results until "
        "Word updates fields: {}."
    )
    DOUBTFUL = (
        "These references are typed as plain text, and were left, since they may mean another "
        "list, document or numbering: {}. If one means that clause, mend it with set_text."
    )
    NEW_TEXT = (
        "The new text has references whose numbers this edit changed, and they were left as "
        "typed: {}. If one meant the earlier numbering, mend it with set_text."
    )


class _Item(NamedTuple):
    outcome: Outcome
    story: Story
    paragraph: Element | None
    detail: str


class Report:
    """The references that were looked at. Addresses are worked out last, when none can shift."""

    def __init__(self) -> None:
        self.has_changes = False
        self.has_other_entries = False
        """Whether a table of contents has gained or lost an entry."""
        self.remarks: list[str] = []
        self._items: list[_Item] = []
        self._keys: dict[Element, tuple[str, int]] = {}

    def change(self, story: Story) -> None:
        """Record that a story is being changed."""
        story.package.changed(story.part)
        self.has_changes = True

    def add(self, outcome: Outcome, story: Story, paragraph: Element | None, detail: str) -> None:
        """Record what became of a reference."""
        if paragraph is None or not story.is_copy(paragraph):
            self._items.append(_Item(outcome, story, paragraph, detail))

    def remember_paragraphs(self) -> None:
        """Remember the paragraphs by their text, since tracking an edit builds them anew."""
        for story in self._stories().values():
            self._keys |= {paragraph: key for key, paragraph in _by_text(story).items()}

    def notes(self) -> Iterator[str]:
        """Yield a note for each outcome that any reference had."""
        stories = self._stories()
        rebuilt = {part: _by_text(story) for part, story in stories.items() if self._keys}
        details = defaultdict(list)
        for outcome, story, paragraph, detail in self._items:
            if paragraph is not None and paragraph in self._keys:
                paragraph = rebuilt[story.part].get(self._keys[paragraph], paragraph)
            place = "" if paragraph is None else f" at {stories[story.part].address_of(paragraph)}"
            details[outcome].append(detail + place)
        for outcome in (each for each in Outcome if each in details):
            if outcome is Outcome.FOLLOWED:
                yield Routine(outcome.value.format(listing(details[outcome], _MOST_LISTED, "; ")))
            elif outcome in (Outcome.UPDATED, Outcome.CONTENTS, Outcome.NEW_TEXT):
                yield Routine(outcome.value.format(listing(details[outcome], separator="; ")))
            else:
                yield outcome.value.format(listing(details[outcome], _MOST_LISTED, "; "))
        yield from dict.fromkeys(self.remarks)

    def _stories(self) -> dict[str, Story]:
        """Return the stories of the paragraphs, with no addresses remembered."""
        stories = {each.story for each in self._items if each.paragraph is not None}
        return {each.part: Story(each.package, each.part, each.address) for each in stories}


def _by_text(story: Story) -> dict[tuple[str, int], Element]:
    """Return each paragraph by its text and by how many earlier ones have that text."""
    found, counts = {}, Counter[str]()
    for each in story.paragraphs:
        found[each.text, counts[each.text]] = each.element
        counts[each.text] += 1
    return found
