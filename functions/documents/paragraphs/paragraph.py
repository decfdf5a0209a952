"""A paragraph of any format, and the pieces that its text is made of."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from functions.documents.addresses import Address
from functions.documents.opc.xml import Element, parent_of, tag_of

if TYPE_CHECKING:
    from functions.documents.paragraphs.story import Story

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PIECE_TAGS = ["{*}t", *(f"{{*}}{name}" for name in _CHARACTERS)]
_NOT_ITS_TEXT = {"p", "pPr", "del", "moveFrom", "rPh"}


class Piece(NamedTuple):
    """An element that puts characters in a paragraph, such as a text node or a tab."""

    node: Element
    text: str


@dataclass(frozen=True)
class Paragraph:
    element: Element
    story: Story

    @property
    def address(self) -> Address:
        return self.story.address_of(self.element)

    @property
    def is_copy(self) -> bool:
        """Whether it repeats another for older programs. Both are edited, and one is shown."""
        return self.story.is_copy(self.element)

    @cached_property
    def text(self) -> str:
        return text_of(self.element)


def text_of(paragraph: Element) -> str:
    """Return a paragraph's text as a reader has it once every tracked change is accepted."""
    return "".join(piece.text for piece in pieces_of(paragraph))


def pieces_of(paragraph: Element) -> list[Piece]:
    """Return a paragraph's own pieces: not those of a text box in it, nor any that are deleted."""
    if len(paragraph) == 0:
        return [Piece(paragraph, paragraph.text)] if paragraph.text else []
    pieces = []
    for node in paragraph.iter(*_PIECE_TAGS):
        parent = parent_of(node)
        while parent is not paragraph and tag_of(parent) not in _NOT_ITS_TEXT:
            parent = parent_of(parent)
        if parent is paragraph:
            pieces.append(Piece(node, _CHARACTERS.get(tag_of(node)) or node.text or ""))
    return pieces
