"""Collects what bringing references up to date did and left, and words it as notes."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum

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
    DOUBTFUL = (
        "These references are typed as plain text, and were left, since they may mean another "
        "list or document: {}. If one means the clause that changed, mend it with set_text."
    )
    NEW_TEXT = (
        "The new text has references whose numbers this edit changed, and they were left as "
        "typed: {}. If one meant the earlier numbering, mend it with set_text."
    )


class Report:
    """The references that were looked at. Addresses are worked out last, when none can shift."""

    def __init__(self) -> None:
        self.has_changes = False
        self.remarks: list[str] = []
        self._found: dict[Outcome, list[tuple[Story, Element | None, str]]] = defaultdict(list)

    def change(self, story: Story) -> None:
        """Record that a story is being changed."""
        story.package.changed(story.part)
        self.has_changes = True

    def add(self, outcome: Outcome, story: Story, paragraph: Element | None, detail: str) -> None:
        if paragraph is None or not story.is_copy(paragraph):
            self._found[outcome].append((story, paragraph, detail))

    def notes(self) -> Iterator[str]:
        stories: dict[str, Story] = {}
        for outcome in (each for each in Outcome if each in self._found):
            items = []
            for old, paragraph, detail in self._found[outcome]:
                story = stories.setdefault(old.part, Story(old.package, old.part, old.address))
                place = "" if paragraph is None else f" at {story.address_of(paragraph)}"
                items.append(f"{detail}{place}")
            if outcome in (Outcome.UPDATED, Outcome.CONTENTS):
                yield Routine(outcome.value.format(listing(items, separator="; ")))
            else:
                yield outcome.value.format(listing(items, _MOST_LISTED, "; "))
        yield from dict.fromkeys(self.remarks)
