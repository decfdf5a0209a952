"""Edits the text of a file's paragraphs, and keeps right whatever depends on that text."""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.editing.copying import drop_unused, relationships_in_use
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.paragraphs.runs import Span, overwrite, split_before
from functions.documents.paragraphs.story import Story
from ontology.errors import listing


def listed_places(places: list[str]) -> str:
    """Join the first few addresses for a note. Each has commas of its own, and is given once."""
    return listing(list(dict.fromkeys(places)), separator="; ")


class NewText(NamedTuple):
    """A text node that an edit wrote, with the words that it put there if they are known."""

    story: Story
    node: Element
    text: str


class TextEditor:
    """The editor for a deck or a workbook's drawings. `DocumentEditor` adds what Word needs."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self._written: list[NewText] = []
        self._relationships: dict[str, set[str]] = {}

    def changing(self, story: Story) -> None:
        """Call this before moving or removing a story's runs. `finish` drops unused links."""
        self.package.changed(story.part)
        if story.part not in self._relationships:
            self._relationships[story.part] = relationships_in_use(self.package, story.part)

    def split_before(self, child: Element) -> Element:
        """Split a run or a link before one of its children, and return the second half."""
        return split_before(child)

    def write(self, story: Story, spans: list[Span], new: str) -> Element:
        """Do as `overwrite` does. Call the paragraph's `refresh` when all its text is written."""
        self.package.changed(story.part)
        self.record(story, node := overwrite(spans, new), new)
        return node

    def record(self, story: Story, node: Element, text: str = "") -> None:
        """Remember a text node that has got new text, for `finish`."""
        self._written.append(NewText(story, node, text))

    def finish(self) -> Iterator[str]:
        """Update what depends on the new text, and yield notes on what could not be updated."""
        for part, formerly_used in self._relationships.items():
            drop_unused(self.package, part, formerly_used)
        yield from self._notes_on_fields()

    def _notes_on_fields(self) -> Iterator[str]:
        places = [
            str(story.address_of(node))
            for story, node, _ in self._written
            if node.text and node.getparent() is not None and tag_of(parent_of(node)) == "fld"
        ]
        if places:
            yield (
                f"The text at {listed_places(places)} is a field, such as a date or a "
                "slide number, which Office works out anew. To fix the text, use set_text with "
                "marked=True and leave out the field's mark, which removes the field."
            )
