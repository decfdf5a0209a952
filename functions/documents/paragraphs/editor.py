"""Edits the text of a file's paragraphs, and keeps right whatever depends on that text."""

from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.paragraphs.runs import Span, overwrite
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

    def write(self, story: Story, spans: list[Span], new: str) -> None:
        """Replace some characters of a paragraph. Call its `refresh` when all are written."""
        self.package.changed(story.part)
        self.record(story, overwrite(spans, new), new)

    def record(self, story: Story, node: Element, text: str = "") -> None:
        """Remember a text node that has got new text, for `finish`."""
        self._written.append(NewText(story, node, text))

    def finish(self) -> Iterator[str]:
        """Update what depends on the new text, and yield notes on what could not be updated."""
        places = [
            str(story.address_of(node))
            for story, node, _ in self._written
            if node.getparent() is not None and tag_of(parent_of(node)) == "fld"
        ]
        if places:
            yield (
                f"The text at {listed_places(places)} is a field, such as a date or a "
                "slide number, which Office works out anew. To fix the text, set that paragraph's "
                "text with python-pptx, which removes the field."
            )
