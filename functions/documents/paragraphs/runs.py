"""Changes characters inside a paragraph, and leaves its runs, links and anchors where they are.

A paragraph here is also a cell's string: an `si` or an `is` element.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from copy import deepcopy
from itertools import accumulate
from typing import NamedTuple

from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.paragraph import pieces_in, pieces_of

_FOR_PROOFING = {
    *("lang", "altLang", "dirty", "err", "smtClean", "smtId", "noProof", "hint", "kumimoji"),
}
_SAY_NOTHING_IF_BARE = ("rPr", "pPr", "rFonts")

Format = tuple[tuple[str, tuple[tuple[str, str], ...]], ...]
"""The name and the attributes of each element of some properties."""


class Span(NamedTuple):
    """Some of the characters of one of a paragraph's pieces."""

    node: Element
    role: str
    """The piece's role, such as "text" or "character"."""
    start: int
    end: int


Writer = Callable[[list[Span], str], Element]
"""Puts new text in the place of some spans, as `overwrite` does."""


class Runs:
    """The text of a paragraph or of some of its runs, and where each character of it is stored.

    To make several changes, go from the last to the first. The earlier offsets then stay right.
    """

    def __init__(self, content: Element | list[Element]) -> None:
        self._pieces: list[Span] = []
        texts = []
        for piece in pieces_in(content) if isinstance(content, list) else pieces_of(content):
            node, role = piece.node, piece.role
            if role == "character" and tag_of(parent_of(node)) == "Choice":
                node = parent_of(parent_of(node))  # An emoji, with its form for older programs.
            if text := piece.text:
                self._pieces.append(Span(node, role, 0, len(text)))
                texts.append(text)
        self._offsets = [0, *accumulate(map(len, texts))]
        self.text = "".join(texts)

    def spans(self, start: int, end: int) -> list[Span]:
        """Return where the characters `text[start:end]` are stored.

        Where there are none, it is one empty span, at the edge of the text on either side.
        """
        if start == end:
            return [self._point(start)]
        spans = []
        for index in range(bisect_right(self._offsets, start) - 1, bisect_left(self._offsets, end)):
            piece, offset = self._pieces[index], self._offsets[index]
            first, last = max(start - offset, 0), min(end - offset, piece.end)
            role, shown = piece.role, self.text[offset + first : offset + last]
            if role == "symbols" and (piece.node.text or "")[first:last] == shown:
                role = "text"  # A run on a slide can hold both words and symbols.
            spans.append(Span(piece.node, role, first, last))
        return spans

    def _point(self, offset: int) -> Span:
        before = [x._replace(start=x.end) for x in self.spans(offset - 1, offset)] if offset else []
        after = self.spans(offset, offset + 1) if offset < len(self.text) else []
        return receiver_of([*before, *(each._replace(end=each.start) for each in after)])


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
    if receiver.role == "character" and receiver.start == receiver.end:
        node = markup.text_beside(node, after=receiver.start > 0)
    elif receiver.role == "character":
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


def format_of(node: Element) -> Format:
    """Return a value that is equal for two text nodes if their runs have the same format."""
    return properties_in(markup_of(node).properties_of(node))


def properties_in(properties: Element | None) -> Format:
    """Return what some properties say, apart from their language, proofing and revisions."""
    if properties is None:
        return ()
    found = []
    for each in properties.iter("{*}*"):
        if (tag := tag_of(each)) == "rPrChange":  # It comes last, and holds the earlier format.
            break
        values = sorted(x for x in each.items() if x[0].rpartition("}")[2] not in _FOR_PROOFING)
        if tag not in _FOR_PROOFING and (values or tag not in _SAY_NOTHING_IF_BARE):
            found.append((tag, tuple(values)))
    return tuple(found)


def _erase(span: Span) -> None:
    markup = markup_of(span.node)
    old = "" if span.role == "character" else markup.read(span.node)
    if rest := old[: span.start] + old[span.end :]:
        markup.write(span.node, rest)
    else:
        markup.remove(span.node)
