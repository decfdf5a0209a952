"""`text` and `find`, and what counts as the same text."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from functions.documents.files import File
from functions.documents.opc.package import Package
from functions.documents.opening import open_package
from functions.documents.stories import paragraphs_of
from functions.documents.workbook.book import Book
from ontology.errors import InvalidValue, brief

_ALIKE = ("'\u2018\u2019\u201a\u02bc", '"\u201c\u201d\u201e', "-\u2010\u2011", "\u00b5\u03bc")
_CLASSES = {letter: f"[{re.escape(group)}]" for group in _ALIKE for letter in group}


@dataclass(frozen=True)
class Match:
    """One place where `find` found the words. They are `text[start:end]`."""

    address: str
    text: str
    """The whole paragraph or cell."""
    start: int
    end: int


def text(file: File) -> str:
    """Return all of a file's text: a line for each paragraph, or for each row of a sheet.

    Hidden text is included, and tracked changes read as if they were accepted.
    """
    package = open_package(file)
    lines = [*Book(package).lines()] if package.kind == "workbook" else []
    lines += [each.text for each in paragraphs_of(package) if not each.is_copy]
    return "\n".join(filter(str.strip, lines))


def find(file: File, words: str) -> list[Match]:
    """Return each place that has these words, with its `.address`, `.text`, `.start` and `.end`.

    Case matters. Straight and curly quotes are equal, and so are kinds of space and of hyphen.
    """
    pattern = re.compile(pattern_for(words))
    return [
        Match(address, found, *match.span())
        for address, found in addressed_texts(open_package(file))
        for match in pattern.finditer(found)
    ]


def addressed_texts(package: Package) -> Iterator[tuple[str, str]]:
    """Yield the address and the text of every cell and paragraph."""
    if package.kind == "workbook":
        yield from ((str(x.address), x.text) for x in Book(package).all_cells() if x.text)
    yield from (
        (str(each.address), each.text) for each in paragraphs_of(package) if not each.is_copy
    )


def pattern_for(words: object) -> str:
    """Return a regular expression for some words, in which alike characters match each other."""
    if not isinstance(words, str) or not words:
        raise InvalidValue(f"The search text must be a non-empty string, not {brief(words)}.")
    tokens = re.findall(r"\s+|.", words, re.DOTALL)
    pattern = []
    for index, token in enumerate(tokens):
        if not token.isspace():
            pattern.append(_CLASSES.get(token) or re.escape(token))
        elif 0 < index < len(tokens) - 1:
            pattern.append(r"\s+")
        else:  # At either end, only as much space matches as was given.
            pattern.append(rf"\s{{{len(token)}}}")
    return "".join(pattern)


def nearest(words: str, texts: Iterable[tuple[str, str]]) -> str:
    """Return a sentence about the passage that is most like these words."""
    wanted = set(_trigrams(words))
    scored = ((len(wanted.intersection(_trigrams(each[1]))), each) for each in texts)
    score, (address, passage) = max(scored, key=lambda pair: pair[0], default=(0, ("", "")))
    if not score:
        return "Nothing in it is like that."
    matcher = difflib.SequenceMatcher(None, passage.lower()[:20_000], words.lower(), autojunk=False)
    longest = matcher.find_longest_match()
    start = max(0, longest.a - longest.b - 30)
    return f"The nearest passage is at {address}: {passage[start : start + len(words) + 60]!r}."


def _trigrams(text: str) -> Iterator[str]:
    lower = text.lower()
    return (lower[start : start + 3] for start in range(max(1, len(lower) - 2)))
