"""A paragraph of any format, and the pieces that its text is made of."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from functions.documents.addresses import Address, Numbered
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.equations import (
    GAP,
    STRUCTURES,
    Operand,
    needs_brackets,
    terms_of,
)
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.symbols import as_drawn, symbol_of

if TYPE_CHECKING:
    from functions.documents.paragraphs.story import Story

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOLS = ("sym", "symEx")
_DELETIONS = ("del", "moveFrom")
_DELETION_MARKS = {"tr": "{*}trPr/{*}del", "tc": "{*}tcPr/{*}cellDel"}
_NOT_ITS_TEXT = {
    *_DELETIONS,
    *("pPr", "endParaRPr", "sdtPr", "ctrlPr"),  # Properties.
    *("p", "drawing", "pict", "object"),  # A text box has paragraphs of its own.
    *("rt", "rPh"),  # Phonetic guides, which repeat the text under them.
}


class Piece(NamedTuple):
    """An element that puts characters in a paragraph, such as a text node or a tab."""

    node: Element
    text: str

    @property
    def role(self) -> Literal["text", "symbols", "character", "notation"]:
        """What the node is, which decides how it can be edited.

        - "text": a text node that holds just these characters, perhaps in an equation.
        - "symbols": a text node in a symbol font. It holds another code for each character.
        - "character": an element that stands for one character, such as a tab or a `w:sym`.
        - "notation": a structure of an equation, such as a fraction, for which "/" is written.
          The node holds other pieces, and removing it would remove them.
        """
        name = tag_of(self.node)
        if name in ("t", "text"):
            return "text" if self.text == markup_of(self.node).read(self.node) else "symbols"
        return "character" if name in _CHARACTERS or name in _SYMBOLS else "notation"


@dataclass(frozen=True)
class Paragraph:
    element: Element
    story: Story

    @property
    def address(self) -> Address:
        return self.story.address_of(self.element)

    @property
    def own_address(self) -> Address:
        """Like `address`, but the first of several in a shape or a cell says "paragraph 1"."""
        address = self.address
        is_shared = address in self.story.with_several_paragraphs
        return address.inner(Numbered("paragraph", 1)) if is_shared else address

    @property
    def is_copy(self) -> bool:
        """Whether it repeats another for older programs. Both are edited, and one is shown."""
        return self.story.is_copy(self.element)

    @cached_property
    def text(self) -> str:
        return text_of(self.element)

    def take_text_from(self, other: Paragraph) -> None:
        """Remember the text that another reading of the same element has found, if it has."""
        if "text" in vars(other):
            vars(self)["text"] = other.text

    def refresh(self) -> None:
        """Forget the text that was read, after an edit has changed it."""
        vars(self).pop("text", None)


def text_of(paragraph: Element) -> str:
    """Return a paragraph's text as a reader has it once every tracked change is accepted."""
    return "".join([piece.text for piece in pieces_of(paragraph)])


def pieces_of(paragraph: Element) -> list[Piece]:
    """Return a paragraph's own pieces: not those of a text box in it, nor any that are deleted.

    An optional hyphen gives no piece, so the word that has it reads as one.
    """
    if len(paragraph) == 0:
        is_plain_text = paragraph.text and tag_of(paragraph) == "text"
        return [Piece(paragraph, paragraph.text or "")] if is_plain_text else []
    pieces: list[Piece] = []
    if not is_deleted(paragraph):
        _add_children(paragraph, pieces)
    return pieces


def pieces_in(elements: Iterable[Element]) -> list[Piece]:
    """Return the pieces of some of a paragraph's runs, links and the like."""
    pieces: list[Piece] = []
    _add_children(elements, pieces)
    return pieces


def is_deleted(element: Element) -> bool:
    """Return whether an element is in a run, a row or a cell that a tracked change deletes."""
    for ancestor in element.iterancestors():
        name = _name_in(str(ancestor.tag))
        if name in _DELETIONS:
            return True
        if name in _DELETION_MARKS and ancestor.find(_DELETION_MARKS[name]) is not None:
            return True
    return False


@lru_cache(maxsize=1024)
def _name_in(tag: str) -> str:
    """Return a tag without its namespace. A structure of an equation gets the prefix "m:"."""
    namespace, _, name = tag.rpartition("}")
    return f"m:{name}" if name in STRUCTURES and namespace.endswith("/math") else name


def _add_children(parent: Iterable[Element], pieces: list[Piece]) -> None:
    properties = None
    for node in parent:
        name = _name_in(str(node.tag))
        if name == "r":
            _add_children(node, pieces)
        elif name in ("t", "delText"):
            text = markup_of(node).read(node)
            pieces.append(Piece(node, text if properties is None else as_drawn(text, properties)))
        elif name == "rPr":
            properties = node
        elif name not in _NOT_ITS_TEXT:
            _add_element(node, name, pieces)


def _add_element(node: Element, name: str, pieces: list[Piece]) -> None:
    if name in _CHARACTERS:
        pieces.append(Piece(node, _CHARACTERS[name]))
    elif name in _SYMBOLS:
        pieces.append(Piece(node, symbol_of(node)))
    elif name == "AlternateContent":
        _add_first_readable(node, pieces)
    elif name == "oMath":
        _add_equation(node, pieces)
    elif name.startswith("m:"):
        _add_structure(node, name.removeprefix("m:"), pieces)
    else:
        _add_children(node, pieces)


def _add_first_readable(alternatives: Element, pieces: list[Piece]) -> None:
    count = len(pieces)
    for alternative in alternatives:
        if len(pieces) == count:
            _add_children(alternative, pieces)


def _add_equation(equation: Element, pieces: list[Piece]) -> None:
    inside: list[Piece] = []
    _add_children(equation, inside)
    gap = None
    for piece in inside:
        if piece.text == GAP:
            gap = piece.node if piece.role == "notation" else gap
            continue
        if gap is not None and pieces and (pieces[-1].text[-1:] + piece.text[0]).isalnum():
            pieces.append(Piece(gap, " "))
        pieces.append(piece)
        gap = None


def _add_structure(structure: Element, name: str, pieces: list[Piece]) -> None:
    for term in terms_of(structure, name):
        if isinstance(term, str):
            pieces.append(Piece(structure, term))
        elif isinstance(term, Operand):
            _add_operand(structure, term, pieces)
        elif (inner := _name_in(str(term.tag))) not in _NOT_ITS_TEXT:
            _add_element(term, inner, pieces)


def _add_operand(structure: Element, operand: Operand, pieces: list[Piece]) -> None:
    inside: list[Piece] = []
    if operand.element is not None:
        _add_children(operand.element, inside)
    if text := "".join(piece.text for piece in inside):
        opening, closing = ("(", ")") if needs_brackets(text) else ("", "")
        if operand.sign or opening:
            pieces.append(Piece(structure, operand.sign + opening))
        pieces += inside
        if closing:
            pieces.append(Piece(structure, closing))
