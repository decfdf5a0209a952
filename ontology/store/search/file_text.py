"""The text of one file, and the interface to whatever extracts it."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ontology.media import File
from ontology.query.words import LETTER

# To the patterns of `ontology.query.words` a NUL is a word, and no search term can hold one. So no
# phrase matches across this.
_BETWEEN_PASSAGES = " \0 "
_QUICKEST = 1
_SNIPPET_MARGIN = 80
_FIRST_TO_LAST_LETTER = re.compile(f"(?s){LETTER}(?:.*{LETTER})?")

MISNAMED = "The file is damaged or misnamed: it holds only plain text, which was searched."
"""The problem with plain text that is named as a document. Under another name it has none."""


@dataclass(frozen=True)
class FileText:
    """What could be read from a file's content."""

    packed: bytes | None
    """Its passages, joined and compressed, or None if nothing could be read."""
    problem: str | None = None
    """Why some or all of it could not be read, as sentences that name no file."""
    is_plain: bool = False
    """Whether it is a plain text file."""


@dataclass(frozen=True)
class Postponed:
    """A failure of a worker or of the storage, which says nothing about the file."""

    reason: str
    is_worker_lost: bool = False
    """Whether a worker died while it read this file."""


class Extractor(Protocol):
    """Reads the text of files, somewhere other than in this process."""

    @property
    def version(self) -> int:
        """A number that rises when files must be read again, as they would give another text."""

    def extract(
        self, files: Sequence[File], read: Callable[[File], bytes]
    ) -> Iterable[FileText | Postponed]:
        """Return a result for each file, in order."""


@dataclass(frozen=True)
class Snippet:
    """Words that a search found, with a little of their passage on either side."""

    before: str
    found: str
    after: str


def pack(passages: str) -> bytes:
    """Return the stored form of a file's passages, which are given with a NUL between them."""
    return zlib.compress(composed(passages).replace("\0", _BETWEEN_PASSAGES).encode(), _QUICKEST)


def composed(text: str) -> str:
    """Return a text with each accent joined to its letter, as Macs and PDFs may keep them apart."""
    return unicodedata.normalize("NFC", text)


def unpack(packed: bytes) -> str:
    """Return the text that a search's patterns are matched against."""
    return zlib.decompress(packed).decode()


def snippet_of(text: str, match: re.Match[str]) -> Snippet:
    """Return the words that a search's pattern matched, with the text around them."""
    start, end = (_FIRST_TO_LAST_LETTER.search(text, *match.span()) or match).span()
    before = text[max(start - _SNIPPET_MARGIN, 0) : start].rpartition("\0")[2]
    after = text[end : end + _SNIPPET_MARGIN].partition("\0")[0]
    return Snippet(
        f"…{before}" if len(before) == _SNIPPET_MARGIN else before.lstrip(),
        text[start:end],
        f"{after}…" if len(after) == _SNIPPET_MARGIN else after.rstrip(),
    )
