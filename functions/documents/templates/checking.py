"""Finds template tags that were left in a file."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from functions.documents.addresses import Address
from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.checking.selecting import select
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.locating import PARAGRAPH_TAGS, is_fallback
from functions.documents.paragraphs.paragraph import text_of

TAG_LEFT_IN = Fault(
    "warning",
    "The template tag {subject} is left in{where}. Fill it with documents.fill, or remove it.",
)
# The first form also matches a tag that lacks its last brace, and not nested JSON or sets.
_TAG = re.compile(r"\{\{-?\s*[^\W\d][^{}]{0,200}\}\}?|\{%[^{}]{1,200}%\}|\{#[^{}]{1,200}#\}")
_TYPES_WITH_TEXT = (
    *("officeDocument", "header", "footer", "footnotes", "endnotes", "comments"),
    *("slide", "notesSlide", "drawing", "chart", "diagramData", "threadedComment"),
)


def check_tags(version: Version) -> Iterator[Finding]:
    """Find tags in paragraphs, alternative text and links. `workbook.checking` looks in cells."""
    for part, root in version.roots(*_TYPES_WITH_TEXT, changed_only=True):
        if "{" in etree.tostring(root, method="text", encoding="unicode"):
            for paragraph in root.iter(*PARAGRAPH_TAGS):
                if not is_fallback(paragraph):
                    yield from tags_in(text_of(paragraph), part, paragraph)
        for shape in select(root, "descendant::*/@descr[contains(., '{')]/.."):
            yield from tags_in(shape.get("descr", ""), part, shape, " its alternative text")
    for part in version.types:
        for each in version.relationships(part):
            if each.is_external:
                yield from tags_in(unquote(each.target), part, where=" the address of a link")


def tags_in(
    text: str, place: Address | str, element: Element | None = None, where: str = ""
) -> Iterator[Finding]:
    """Yield a finding for each tag in some text."""
    for tag in _TAG.findall(text):
        yield TAG_LEFT_IN.at(place, element, tag, where=where)


CHECKS = (check_tags,)
