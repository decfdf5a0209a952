"""Writes the redline of footnotes and endnotes, each of which goes the way of its reference."""

from functions.documents.opc.xml import Element, word_attribute
from functions.documents.word.redlining.marks import Marks
from functions.documents.word.redlining.story_writer import StoryWriter
from functions.documents.word.redlining.wording import Step


def combine_notes(
    writer: StoryWriter, old: Element | None, new: Element, references: list[Step], marks: Marks
) -> bool:
    """Redline the notes in the roots `old` and `new`, and return whether any was brought back.

    `references` are those that were rewritten. Any other has the same id in both versions.
    """
    old_notes, new_notes = notes_in(old), notes_in(new)
    has_brought = False
    for step in references:
        old_id, new_id = (word_attribute(each, "id") for each in step.nodes)
        former, note = old_notes.pop(old_id, None), new_notes.pop(new_id, None)
        writer.combine(former, note)
        if former is not None and not step.new:
            has_brought = True
            new.append(former)
            former.set(marks.name("id"), unused := marks.new_id())
            step.piece.node.set(marks.name("id"), unused)
    for id, note in new_notes.items():
        if id in old_notes:
            writer.combine(old_notes[id], note)
    return has_brought


def notes_in(root: Element | None) -> dict[str | None, Element]:
    """Return the notes in a part by their ids, without the separators."""
    notes = () if root is None else root
    return {
        word_attribute(x, "id"): x for x in notes if word_attribute(x, "type") in (None, "normal")
    }
