"""The one tokenizer, which gives both databases the terms to index and to look up.

Words that a search takes as equal have the same term. So may others, such as "Maße" and "Masse",
which is one reason why the index's candidates are confirmed. A change here needs a new version of
the extractor, so that files are indexed again.
"""

import re
from collections.abc import Iterator

from ontology.query import words

_LONGEST_TERM = 40
# Taking a long text in pieces bounds the memory that its words need. Each ends where a word does.
_PIECE = re.compile(f"(?s).{{1,200000}}{words.LETTER}*")


def term_for(word: str) -> str:
    """Return a word's term. It has no ASCII punctuation, so it needs no escaping in any query."""
    return word[:_LONGEST_TERM].upper().casefold()


def terms_in(text: str) -> Iterator[list[str]]:
    """Yield the term of each word of a text, in order, many at a time."""
    for piece in _PIECE.finditer(text):
        yield [term_for(word) for word in words.words_in([piece[0]]) if word != "\0"]
