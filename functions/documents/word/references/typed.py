"""Finds references that are typed as plain text, such as "see Clause 4.1(a)"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from functions.documents.word.reading.clauses import typed_number
from functions.documents.word.references.scopes import TITLE, Scope, scope_of

CLAUSES = ("clause", "paragraph")
"""The nouns that can mean an item of any numbered list."""
DIVISIONS = ("section", "article", "chapter")
"""The nouns that can mean a numbered heading, or an item of a list with several levels."""
ITEMS = ("item", "step", "rule", "condition")
"""The nouns that can mean an item of a plain list."""
_LABELS = ("schedule", "annex", "appendix", "exhibit", "attachment", "part", "figure", "table")
_SHORT_FORMS = {
    "cl": "clause",
    "para": "paragraph",
    "sec": "section",
    "§": "section",
    "art": "article",
    "fig": "figure",
    "appendic": "appendix",
}

_NOUN = "|".join((*CLAUSES, *DIVISIONS, *ITEMS, *_LABELS, *_SHORT_FORMS))
_MENTION = re.compile(
    rf"(?i)(?<![\w§])(?:sub-?)?(?P<noun>{_NOUN})(?P<plural>e?s|§)?(?P<stop>\.)?"
    r"(?:(?<=[.§])\s*|\s+)(?:no\.\s*)?"
    r"|\b(?:in|see|under|to|with)\s(?=[\d(][\w.()]*[.)]\w*\s(?:above|below)\b)"
)
_LIKELY = re.compile(
    rf"(?:{_NOUN})(?:e?s)?\.?\s*(?:[\d(]|no\.|[ivxl]+\b|(?<=\s)[a-z]\b)|[\d)]\s(?:above|below)"
)
_PART = r"\((?:\d{1,3}|[a-z]{1,2}|[ivxl]{1,6}|[A-Z])\)"
_NUMBER = (
    r"\[\S+ deleted\]|"  # It keeps its place among the numbers, and names nothing.
    r"(?:(?:\d{1,3}|[IVXL]{1,6}|[A-Z])(?:SEPARATOR\d{1,3})*(?:\.[a-z]\b)*|PART)(?: ?PART)*+"
    r"(?!\w|[.,]\d|%)"
).replace("PART", _PART)
_ONE_NUMBER = re.compile(_NUMBER.replace("SEPARATOR", "[.-]"))
_NUMBER_IN_A_LIST = re.compile(_NUMBER.replace("SEPARATOR", r"\."))
"""In "clauses 2-4" the hyphen makes a range, while in "Figure 2-4" it is part of the number."""
_JOINT = re.compile(
    rf"{TITLE}(?:,?\s(?:and/or|and|or|&)\s|,\s|(?P<range>\s(?:to|through)\s|\s?[-\u2013]\s?))"
)
_QUANTITY = re.compile(
    r"(?i)\s(?:\w+\s)?(?:days?|weeks?|months?|years?|hours?|per ?cent|times|[mb]illion)\b"
)
_ENDS_A_REFERENCE = re.compile(
    r"\s?(?:$|[.,;:)(])|\s(?:and|or|to|of|above|below|hereof|shall|will|is|are|appl(?:y|ies))\b"
)
_TITLE_TEXT = re.compile(r"\s*\(([^()]{3,80})\)")


class Typed(NamedTuple):
    """One number of a reference. "Clauses 4 and 5" has two."""

    noun: str
    """In lower case and singular, such as "clause"."""
    number: str
    start: int
    scope: Scope
    previous: str
    """The last whole number before it in the same reference, or ""."""
    ends_a_range: bool
    title: str
    """What follows it in brackets, as in "clause 4 (Fees)", or ""."""

    @property
    def is_dotted(self) -> bool:
        """Whether it has the form "4.1", which a law's sections seldom have."""
        return "." in self.number

    @property
    def end(self) -> int:
        return self.start + len(self.number)


def has_typed_references(text: str) -> bool:
    """Return quickly whether text may have any, even if its paragraphs are run together."""
    return _LIKELY.search(text.lower()) is not None


def typed_references(text: str) -> list[Typed]:
    """Return the numbers that a paragraph refers to."""
    found = [each for mention in _MENTION.finditer(text) for each in _numbers_of(mention)]
    others = [each for each in found if each.scope in ("law", "other")]
    return [
        each._replace(scope="unclear")
        if each.scope == "unstated" and any(_may_share_scope(each, x, text) for x in others)
        else each
        for each in found
    ]


def _may_share_scope(one: Typed, other: Typed, text: str) -> bool:
    """Return whether a reference may be to the same other document as one in its paragraph."""
    if one.noun != other.noun:  # As in "Article 2, paragraph 3 of the Lease".
        return re.fullmatch(r",?\s\w+\s", text[one.end : other.start]) is not None
    return other.scope == "other" or one.is_dotted == other.is_dotted


def _numbers_of(mention: re.Match[str]) -> Iterator[Typed]:
    text, word = mention.string, (mention["noun"] or "").lower()
    if mention["stop"] and word not in _SHORT_FORMS:
        return  # A sentence ends with the noun.
    if mention["noun"] in ("art", "sec") and not mention["stop"]:
        return
    if not text[: mention.start()].strip() and typed_number(text):
        return  # It is the paragraph's own number.
    is_plural, previous = bool(mention["plural"]), ""
    numbers = list(_listed_from(text, mention.end(), is_plural))
    scope = scope_of(text, mention.start(), numbers[-1][0].end()) if numbers else "unclear"
    for number, ends_a_range in numbers:
        # In "clause 4 and 5 copies" and "clause 4(a), or (b) any loss", the second is no clause.
        is_loose = previous and not is_plural and not _ENDS_A_REFERENCE.match(text, number.end())
        is_unclear = (is_loose or not word) and scope in ("own", "unstated")
        title = _TITLE_TEXT.match(text, number.end())
        yield Typed(
            _SHORT_FORMS.get(word, word) or "clause",
            number[0],
            number.start(),
            "unclear" if is_unclear else scope,
            previous,
            ends_a_range,
            title[1] if title else "",
        )
        previous = previous if number[0].startswith(("(", "[")) else number[0]


def _listed_from(text: str, start: int, is_plural: bool) -> Iterator[tuple[re.Match[str], bool]]:
    """Yield each number of a list, with whether it ends a range."""
    pattern = _NUMBER_IN_A_LIST if is_plural else _ONE_NUMBER
    number, ends_a_range = pattern.match(text, start), False
    while number:
        yield number, ends_a_range
        joint = _JOINT.match(text, number.end())
        following = joint and pattern.match(text, joint.end())
        if not joint or not following or _QUANTITY.match(text, following.end()):
            return
        if following[0].startswith("(") and not number[0].endswith((")", "]")):
            return  # In "subject to clause 4, (a) the buyer pays", the sentence's own list starts.
        number, ends_a_range = following, bool(joint["range"])
