"""Changes characters inside a paragraph, and leaves its runs, links and anchors where they are.

A paragraph here is also a cell's string: an `si` or an `is` element.
"""

from bisect import bisect_left, bisect_right
from copy import deepcopy
from itertools import accumulate
from typing import NamedTuple

from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.paragraph import pieces_of

_FOR_PROOFING = {"lang", "altLang", "dirty", "err", "smtClean", "noProof", "hint", "rPr", "pPr"}


class Span(NamedTuple):
    """Some of the characters of one of a paragraph's pieces."""

    node: Element
    role: str
    """The piece's role, such as "text" or "character"."""
    start: int
    end: int


class Runs:
    """A paragraph's text as it is now, and where each character of it is stored.

    To make several changes, go from the last to the first. The earlier offsets then stay right.
    """

    def __init__(self, paragraph: Element) -> None:
        self._pieces: list[Span] = []
        texts = []
        for piece in pieces_of(paragraph):
            node, role = piece.node, piece.role
            if role == "character" and tag_of(parent_of(node)) == "Choice":
                node = parent_of(parent_of(node))  # An emoji, with its form for older programs.
            if text := piece.text:
                self._pieces.append(Span(node, role, 0, len(text)))
                texts.append(text)
        self._offsets = [0, *accumulate(map(len, texts))]
        self.text = "".join(texts)

    def spans(self, start: int, end: int) -> list[Span]:
        """Return where the characters `text[start:end]` are stored."""
        spans = []
        for index in range(bisect_right(self._offsets, start) - 1, bisect_left(self._offsets, end)):
            piece, offset = self._pieces[index], self._offsets[index]
            first, last = max(start - offset, 0), min(end - offset, piece.end)
            role, shown = piece.role, self.text[offset + first : offset + last]
            if role == "symbols" and (piece.node.text or "")[first:last] == shown:
                role = "text"  # A run on a slide can hold both words and symbols.
            spans.append(Span(piece.node, role, first, last))
        return spans


def can_overwrite(spans: list[Span]) -> bool:
    """Return whether spans have a place for new text, and hold no structure of an equation."""
    roles = {span.role for span in spans}
    return "notation" not in roles and not roles <= {"symbols"}


def receiver_of(spans: list[Span]) -> Span:
    """Return the span whose place and format new text takes: the first that is plain text."""
    return min(spans, key=lambda span: (span.role != "text", span.role != "character"))


def overwrite(spans: list[Span], new: str) -> Element:
    """Replace spans that pass `can_overwrite` by new text. Return the node in which it starts."""
    receiver = receiver_of(spans)
    for span in spans:
        if span is not receiver:
            _erase(span)
    node, markup = receiver.node, markup_of(receiver.node)
    if receiver.role == "character":
        node = markup.turn_into_text(node)
    old = markup.read(node)
    markup.write(node, old[: receiver.start] + new + old[receiver.end :])
    return node


def split_before(child: Element) -> Element:
    """Move an element and its later siblings into a copy of their parent, and return the copy.

    The copy follows the parent, and has the same properties.
    """
    parent = parent_of(child)
    rest = parent.makeelement(parent.tag, parent.attrib)
    rest.extend(deepcopy(each) for each in parent if is_properties(each))
    rest.extend([child, *child.itersiblings()])
    parent.addnext(rest)
    return rest


def is_properties(element: Element) -> bool:
    """Return whether an element describes its parent, as `rPr` does, and is not content."""
    return tag_of(element).endswith(("Pr", "PrEx"))


def format_of(node: Element) -> tuple[object, ...]:
    """Return a value that is equal for two text nodes if their runs have the same format."""
    return properties_in(markup_of(node).properties_of(node))


def properties_in(properties: Element | None) -> tuple[object, ...]:
    """Return what some properties say, apart from what only the spelling checker reads."""
    if properties is None:
        return ()
    found = []
    for each in properties.iter("{*}*"):
        values = sorted(x for x in each.items() if x[0].rpartition("}")[2] not in _FOR_PROOFING)
        if tag_of(each) not in _FOR_PROOFING or (each is properties and values):
            found.append((tag_of(each), *values))
    return tuple(found)


def _erase(span: Span) -> None:
    markup = markup_of(span.node)
    old = "" if span.role == "character" else markup.read(span.node)
    if rest := old[: span.start] + old[span.end :]:
        markup.write(span.node, rest)
    else:
        markup.remove(span.node)
