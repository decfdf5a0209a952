"""Finds parts of words in a file's text, whatever their case and accents. No index can do that."""

import re
from collections.abc import Sequence

from ontology.query.folding import folded

MOST_FILES = 5000
MOST_PACKED_BYTES = 10 * 2**20
"""A search reads through the files only if they are within both limits: about a second's work."""
# Taking a long text in pieces bounds the memory that its words need.
_PIECE = re.compile(r"(?s).{1,200000}\S*")
_SHORT_RUN = re.compile(r"\S{1,80}")
_MOST_READ_FOR_A_SNIPPET = 500_000


def folded_words(text: str) -> str:
    """Return a text's distinct words, folded. That is far quicker than folding all of it."""
    distinct: set[str] = set()
    for piece in _PIECE.finditer(text):
        distinct.update(piece[0].split())
    return folded(" ".join(distinct))


def first_with_part(text: str, parts: Sequence[str]) -> re.Match[str] | None:
    """Return the first word that has one of these parts, if it is not far into a long text."""
    wanted = [folded(each) for each in parts]
    runs = _SHORT_RUN.findall(text, 0, _MOST_READ_FOR_A_SNIPPET)
    for run in dict.fromkeys(runs):
        plain = folded(run)
        if any(each in plain for each in wanted):
            return re.search(re.escape(run), text)
    return None
