"""Finds references that are typed as plain text, such as "see Clause 4.1(a)"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.word.reading.clauses import typed_number

ANY_CLAUSE = ("clause", "paragraph", "item", "step", "rule", "condition")
"""The nouns that can mean an item of any numbered list."""
ANY_DIVISION = ("section", "article", "chapter")
"""The nouns that can mean a numbered heading, or an item of a list with several levels."""
_NAMED = ("schedule", "annex", "appendix", "exhibit", "attachment", "part", "figure", "table")

_NOUN = "|".join((*ANY_CLAUSE, *ANY_DIVISION, *_NAMED))
_PART = r"\((?:\d{1,3}|[a-z]{1,2}|[ivxl]{1,6}|[A-Z])\)"
_NUMBER = re.compile(
    r"\[\S+ deleted\]|"  # It keeps its place among the numbers, and names nothing.
    rf"(?:(?:\d{{1,3}}|[IVXL]{{1,6}}|[A-Z])(?:[.-]\d{{1,3}})*(?:\.[a-z]\b)*|{_PART})(?: ?{_PART})*+"
    r"(?!\w|[.,]\d|%)"
)
_MENTION = re.compile(rf"(?i)\b(?:sub-?)?({_NOUN})(e?s)?\s|(§)(§)?\s?")
_LIKELY = re.compile(rf"(?:{_NOUN})(?:e?s)?\s(?:[\d(]|[ivxl]+\b|[a-z]\b)|§")
_TITLE = r"(?:\s*\([^()]{3,80}\))?+"
_AND = re.compile(rf"{_TITLE}(?:,?\s(?:and/or|and|or|to|through)\s|,\s|\s?[-\u2013]\s?)")
_QUANTITY = re.compile(r"(?i)\s(?:\w+\s)?(?:days?|weeks?|months?|years?|hours?|per ?cent)\b")
_ASIDE = rf"{_TITLE}(?:\s\(?(?:inclusive|above|below)\)?)?"
_OF_A_LAW = re.compile(
    rf"{_ASIDE}\s(?!and\s)(?:of\s)?(?:the\s)?(?:(?:[A-Z(\d]\S*|of|and|at)\s){{0,8}}"
    r"(?:Act|Code|Regulations?|Directive|GDPR|Convention|Treaty|Ordinance)\b"
)
_OF_ANOTHER = re.compile(
    rf"{_ASIDE},?\s(?:there(?:of|in|to)\b|of\s(?!this\b|these\b)|(?:in|to|under)\s(?:the\s)?[A-Z]"
    r"|[A-Z]{2,}\b)"
)
_AFTER_A_NAME = re.compile(
    rf"(?:[a-z,]\s[A-Z][\w.]*|\b[A-Z][A-Z.]+|(?i:{'|'.join(_NAMED)})\s\w+,?)\s$"
)


class Typed(NamedTuple):
    """One number of a reference. "Clauses 4 and 5" has two."""

    noun: str
    """In lower case and singular, such as "clause"."""
    number: str
    start: int
    is_doubtful: bool
    """Whether the words around it suggest another document, or a schedule's own numbers."""
    previous: str
    """The last whole number before it in the same reference, or ""."""

    @property
    def end(self) -> int:
        return self.start + len(self.number)


def has_typed_references(text: str) -> bool:
    """Return quickly whether text may have any, even if its paragraphs are run together."""
    return _LIKELY.search(text.lower()) is not None


def typed_references(text: str) -> Iterator[Typed]:
    """Yield the numbers that a paragraph refers to, apart from those of laws."""
    for mention in _MENTION.finditer(text):
        if not text[: mention.start()].strip() and typed_number(text):
            continue  # It is the paragraph's own number.
        numbers = list(_numbers_from(text, mention.end()))
        if not numbers or _OF_A_LAW.match(text, numbers[-1].end()):
            continue
        is_doubtful = bool(
            _OF_ANOTHER.match(text, numbers[-1].end())
            or _AFTER_A_NAME.search(text[max(mention.start() - 40, 0) : mention.start()])
        )
        noun, is_plural = (mention[1] or "section").lower(), bool(mention[2] or mention[4])
        previous = ""
        for each in numbers:
            # In "clause 4 and 5 copies", the second is no clause. In "clause 4.1 or 4.2", it is.
            is_loose = bool(previous) and not is_plural and each[0].isalnum()
            yield Typed(noun, each[0], each.start(), is_doubtful or is_loose, previous)
            previous = previous if each[0].startswith(("(", "[")) else each[0]


def _numbers_from(text: str, start: int) -> Iterator[re.Match[str]]:
    number = _NUMBER.match(text, start)
    while number:
        yield number
        joint = _AND.match(text, number.end())
        number = joint and _NUMBER.match(text, joint.end())
        if number and _QUANTITY.match(text, number.end()):
            return
