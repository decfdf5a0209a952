"""Finds the text and the sub-clauses that come under a heading or a numbered paragraph."""

from collections.abc import Iterable
from itertools import takewhile

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.word.reading.numbering import Numbering
from functions.documents.word.reading.styles import Styles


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
