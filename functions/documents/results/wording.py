"""Recognises an edited file by its words, after a plain library has changed and saved it again.

This is a guess. It decides only which advice and notes a run gives, never what a diff shows.
"""

import heapq
import html
import re
import zlib
from dataclasses import dataclass
from io import BytesIO
from zipfile import BadZipFile, ZipFile

_SAMPLE_SIZE = 50
_MOST_BYTES_READ = 2**24  # Of each part.
_LEAST_SHARE_KEPT = 0.25
_LEAST_SHARE_OF_EDIT = 0.5
_TEXT = re.compile(rb">([^<]+)")
_WORD = re.compile(r"\w+(?:\.\d+)?")
_BOILERPLATE = ("docProps/", "ppt/slideLayouts/", "ppt/slideMasters/", "ppt/notesMasters/")


def words_in(data: bytes) -> set[str]:
    """Return the words and numbers in an Office file's content, or none for any other file."""
    words: set[str] = set()
    try:
        with ZipFile(BytesIO(data)) as archive:
            for name in filter(_is_content, archive.namelist()):
                with archive.open(name) as part:
                    text = b" ".join(_TEXT.findall(part.read(_MOST_BYTES_READ)))
                words.update(_WORD.findall(html.unescape(text.decode(errors="replace"))))
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return set()
    return words


def _is_content(part: str) -> bool:
    return part.endswith(".xml") and not part.startswith(_BOILERPLATE)


@dataclass(frozen=True)
class Wording:
    """Samples of the words that an edit added to a file, removed from it and left in it."""

    added: frozenset[str]
    removed: frozenset[str]
    kept: frozenset[str]

    @classmethod
    def of_edit(cls, original: bytes, edited: bytes) -> "Wording":
        old, new = words_in(original), words_in(edited)
        # Numbers are no guide, since openpyxl drops the results of formulas.
        kept = {word for word in old & new if word.isalpha()}
        return cls(_sample(new - old), _sample(old - new), _sample(kept))

    def is_added_to(self, words: set[str]) -> bool:
        """Return whether the edit added words, and a file with these words has them all."""
        return bool(self.added) and self.added <= words

    def may_lead_to(self, words: set[str]) -> bool:
        """Return whether a file with these words could have been made from the edited file."""
        is_edit_evident = (
            (self.added and _share_in(self.added, words) >= _LEAST_SHARE_OF_EDIT)
            or (self.removed and 1 - _share_in(self.removed, words) >= _LEAST_SHARE_OF_EDIT)
            or not (self.added or self.removed)
        )
        if not (is_edit_evident and words):
            return False
        return _share_in(self.kept, words) >= _LEAST_SHARE_KEPT

    def likeness_to(self, words: set[str]) -> float:
        """Return a number that is higher the more of the edited file's words are among these."""
        return _share_in(self.added, words) + _share_in(self.kept, words)


def _share_in(sample: frozenset[str], words: set[str]) -> float:
    return len(sample & words) / len(sample) if sample else 1


def _sample(words: set[str]) -> frozenset[str]:
    """Return a few of the words, spread over the file, and the same ones in every process."""
    return frozenset(heapq.nsmallest(_SAMPLE_SIZE, words, key=lambda x: zlib.crc32(x.encode())))
