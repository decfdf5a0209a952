"""Finds a clause's typed number, and the text and sub-clauses that come under it."""

import re
from collections.abc import Iterable
from itertools import takewhile

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.word.reading.numbering import Numbering
from functions.documents.word.reading.styles import Styles

_TYPED_NUMBER = re.compile(
    r"\s*((?:(?:Article|ARTICLE|Section|SECTION|Clause|§) ?(?:\d{1,3}(?:\.\d+)*|[IVXL]+)[.:]?)"
    r"|\d{1,3}(?:\.\d{1,3})+\.?|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]+|[IVX]+)[.)]|\d{1,3}(?=\t))(\s+)(\S)"
)


def typed_number(text: str) -> str | None:
    """Return the clause number that is typed at the start of a text, such as "4.1" or "(a)"."""
    match = _TYPED_NUMBER.match(text)
    if match is None:
        return None
    # In "Section 4 (Fees) applies" and "2.5 tonnes", a sentence goes on from the number.
    goes_on = match[3].islower() or (match[3] == "(" and not match[1][0].isdigit())
    is_sentence = match[1][-1].isalnum() and match[2] == " " and goes_on
    return None if is_sentence else match[1]


def blocks_under(package: Package, paragraph: Element, later: Iterable[Element]) -> list[Element]:
    """Return those of the later paragraphs and tables that belong to a clause, without blank ones.

    A heading has all up to the next of its rank. A list's item has the deeper items after it.
    """
    styles, numbering = package.view(Styles), package.view(Numbering)
    shown = (each for each in later if tag_of(each) == "tbl" or text_of(each).strip())
    if rank := styles.heading_level(paragraph):
        return list(takewhile(lambda each: (styles.heading_level(each) or 10) > rank, shown))
    if (depth := numbering.level_of(paragraph)) is not None:
        return list(takewhile(lambda each: (numbering.level_of(each) or 0) > depth, shown))
    return []
