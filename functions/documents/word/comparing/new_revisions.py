"""Works out what a document is with its new tracked changes rejected, and with them accepted.

What differs between those two is what the changes propose, so it reads like any other edit.
"""

from collections.abc import Collection
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, parent_of, tag_of, word_attribute
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.word.forms.comparing import tracked_fillings
from functions.documents.word.forms.form import form_of
from functions.documents.word.redlining.marks import DELETIONS, INSERTIONS, KnownMarks
from functions.documents.word.revisions.marks import marked_stories
from functions.documents.word.revisions.settling import settle_in_stories

_USUAL_ATTRIBUTES = {"id", "author", "date", "dateUtc", "name", "vMerge", "vMergeOrig"}


class Outcomes(NamedTuple):
    rejected: Package
    accepted: Package
    stories: dict[Element, Story]
    """The stories of both by their roots. They give the addresses that the unsettled file has."""
    filled: set[str]
    """The names of the fields that the changes fill in. They are filled in both outcomes, since
    Word cannot track the rest of a filling, such as a tick box's state."""


def outcomes_of_new_revisions(old: Package, new: Package) -> Outcomes | None:
    """Return None if there are no new tracked changes, or if neither outcome would show one."""
    known = KnownMarks(x for marks in marked_stories(old).values() for x in marks)
    marks = {x for own in _new_marks(new, known).values() for x in own}
    if not marks or any(_is_in_neither(each, marks) for each in marks):
        return None
    stories: dict[Element, Story] = {}

    def settled(*, accept: bool, keeping: Collection[str] = ()) -> Package:
        package = new.copy()
        for story in package.view(stories_of):
            story.address_of(story.root)  # This numbers its paragraphs, before any of them goes.
            stories[story.root] = story
        if keeping:
            settle_in_stories(package, _new_marks_in_fields(package, known, keeping), accept=True)
        settle_in_stories(package, _new_marks(package, known), accept=accept)
        package.snapshot()
        package.forget_views()
        return package

    rejected, accepted = settled(accept=False), settled(accept=True)
    if filled := tracked_fillings(old, new, rejected, accepted):
        rejected = settled(accept=False, keeping=filled)
    return Outcomes(rejected, accepted, stories, filled)


def _new_marks_in_fields(
    package: Package, known: KnownMarks, names: Collection[str]
) -> dict[Story, list[Element]]:
    form = package.view(form_of)
    inside = {x for name in names for field in form[name].all for x in field.element.iter()}
    marks = _new_marks(package, known)
    return {story: [x for x in own if x in inside] for story, own in marks.items()}


def _new_marks(package: Package, known: KnownMarks) -> dict[Story, list[Element]]:
    found: dict[Story, list[Element]] = {}
    for story, marks in marked_stories(package).items():
        ids = {word_attribute(x, "id") for x in marks if _is_start(x) and x not in known}
        own = [
            x for x in marks if (word_attribute(x, "id") in ids if _is_end(x) else x not in known)
        ]
        if own:
            found[story] = own
    return found


def _is_start(mark: Element) -> bool:
    return tag_of(mark).endswith("Start")


def _is_end(mark: Element) -> bool:
    return tag_of(mark).endswith("End")


def _is_in_neither(mark: Element, marks: set[Element]) -> bool:
    """Return whether a mark holds something that goes whether it is accepted or rejected."""
    if not _USUAL_ATTRIBUTES.issuperset(name.rpartition("}")[2] for name in mark.attrib):
        return True
    if tag_of(mark) not in (*INSERTIONS, *DELETIONS):
        return False
    opposite = DELETIONS if tag_of(mark) in INSERTIONS else INSERTIONS
    is_in_properties = tag_of(parent_of(mark)).endswith("Pr")
    others = [*mark.iterancestors(), *(mark.itersiblings() if is_in_properties else ())]
    for holder in mark.iterancestors("{*}tr", "{*}tc"):
        others += holder.iterfind(f"{{*}}{tag_of(holder)}Pr/*")
    return any(each in marks and tag_of(each) in opposite for each in others)
