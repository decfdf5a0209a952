"""Reads and rewrites the text between two marks, such as the ends of a field or a bookmark."""

import re
from collections.abc import Iterator

from functions.documents.opc.xml import Element, ancestor_of
from functions.documents.paragraphs.paragraph import Piece, pieces_of
from functions.documents.paragraphs.runs import Span, can_overwrite, overwrite

_UNSEEN = re.compile("[\u200b-\u200f]")
_HYPHENS = str.maketrans("\u2010\u2011", "--")


def pieces_between(start: Element, end: Element) -> list[list[Piece]]:
    """Return the text from one mark to another, by paragraph. One element gives what it holds."""
    inside = dict.fromkeys(start.iter() if start is end else elements_between(start, end))
    paragraphs = [ancestor_of(start, "p"), *(x for x in inside if str(x.tag).endswith("}p"))]
    found = (
        [each for each in pieces_of(paragraph) if each.node in inside and each.text]
        for paragraph in paragraphs
        if paragraph is not None
    )
    return [each for each in found if each]


def joined(paragraphs: list[list[Piece]]) -> str:
    """Return the text of what `pieces_between` gives, with a newline between paragraphs."""
    return "\n".join("".join(piece.text for piece in each) for each in paragraphs)


def rewrite(paragraphs: list[list[Piece]], text: str) -> bool:
    """Replace what `pieces_between` gives. Return False if it is not plain text on one line."""
    spans = [Span(x.node, x.role, 0, len(x.text)) for each in paragraphs for x in each]
    if len(paragraphs) != 1 or "\n" in text or not can_overwrite(spans):
        return False
    overwrite(spans, text)
    return True


def plain(text: str) -> str:
    """Return text with single spaces, and without the direction marks that Word adds to results."""
    return " ".join(_UNSEEN.sub("", text).translate(_HYPHENS).split())


def is_alike(one: str, other: str) -> bool:
    """Return whether two texts differ at most in spacing and case."""
    return plain(one).casefold().replace(" ", "") == plain(other).casefold().replace(" ", "")


def elements_between(start: Element, end: Element) -> Iterator[Element]:
    """Yield the elements that start after one mark and before another."""
    for outer in (start, *start.iterancestors()) if start is not end else ():
        for sibling in outer.itersiblings():
            for each in sibling.iter():
                if each is end:
                    return
                yield each
