"""Reads a table of contents or of figures: the entries that it has, and those that it should."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    parent_of,
    tag_of,
    whole_number,
    word_attribute,
)
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.paragraphs.paragraph import pieces_of, text_of
from functions.documents.word.fields.text import elements_between, plain
from functions.documents.word.reading.styles import (
    child,
    child_value,
    is_set,
    settings_key,
)
from functions.documents.word.references.document import Bookmark, Document, Reference

NO_ENTRIES = "No table of contents entries found."
"""What Word shows in a table that has nothing to list."""

_PAGE = re.compile(r"\t[\dIVXLCivxlc]+(?:[-.\u2013]\d+)?\s*$|\t\s*$")
_BUILT_IN_HEADING = re.compile(r"heading ([1-9])")


class Label(NamedTuple):
    """What an entry says before its page number."""

    number: str
    title: str

    def __str__(self) -> str:
        return plain(f"{self.number} {self.title}")


class Entry(NamedTuple):
    paragraph: Element
    bookmark: str | None
    """The name, in lower case, of the bookmark that it leads to."""
    text: str
    """Its text without the page number."""
    page: str
    """The rest of its text."""

    def label(self, like: Label) -> Label:
        """Return its number and title. A heading's label shows where a space parts the two."""
        number, tab, title = self.text.partition("\t")
        if tab:
            return Label(number, title)
        words = self.text.split(" ")
        count = len(like.number.split()) if len(words) > len(like.number.split()) else 0
        return Label(" ".join(words[:count]), " ".join(words[count:]))


class Contents:
    """A TOC field in the body."""

    def __init__(self, document: Document, reference: Reference) -> None:
        self.document = document
        self.reference = reference
        self._switches = reference.code.switches
        self._levels: dict[object, int | None] = {}

    @cached_property
    def paragraphs(self) -> list[Element]:
        """The paragraphs that hold its result."""
        found = (ancestor_of(each[0].node, "p") for each in self.reference.result)
        return [each for each in found if each is not None]

    @cached_property
    def entries(self) -> list[Entry]:
        """Its entries. A prompt such as "Update this table" is none."""
        found = [each for each in map(self._entry, self.paragraphs) if each.text.strip()]
        return [x for x in found if x.bookmark or x.page or "n" in self._switches]

    @cached_property
    def models(self) -> list[Entry]:
        """The entries that a new one can imitate, or else the line that says there are none."""
        return self.entries or [
            x for x in map(self._entry, self.paragraphs) if x.text == NO_ENTRIES
        ]

    @cached_property
    def headings(self) -> dict[Element, int]:
        """The level of each paragraph that should have an entry, in order."""
        own, found = set(self.paragraphs), {}
        for each in self._candidates():
            level = self._level_of(each)
            if level and each not in own and self.label_of(each).title and not is_fallback(each):
                found[each] = level
        return found

    @cached_property
    def targets(self) -> dict[Element, Element | None]:
        """The paragraph that each entry's paragraph stands for, if it is there."""
        by_label = defaultdict(list)
        for heading in self.headings if any(not x.bookmark for x in self.entries) else ():
            by_label[str(self.label_of(heading))].append(heading)
        found: dict[Element, Element | None] = {}
        for entry in self.entries:
            if entry.bookmark:
                bookmark = self.document.bookmarks.get(entry.bookmark)
                found[entry.paragraph] = self._heading_in(bookmark) if bookmark else None
            else:
                alike = by_label[plain(entry.text)]
                found[entry.paragraph] = alike.pop(0) if alike else None
        return found

    @cached_property
    def targets_by_bookmark(self) -> dict[str | None, Element | None]:
        return {each.bookmark: self.targets[each.paragraph] for each in self.entries}

    def label_of(self, heading: Element) -> Label:
        """Return what the entry for a heading should say."""
        shown = (each.text for each in pieces_of(heading) if not _is_hidden(each.node))
        text = "".join(shown).strip()
        if "a" in self._switches:
            text = re.sub(r"^\D*[\d.-]+\W*", "", text)
        if (number := self.document.numbers.get(heading)) and number.text:
            return Label(number.text, plain(text))
        typed, tab, title = text.partition("\t")
        return Label(plain(typed), plain(title)) if tab else Label("", plain(text))

    def shows_page(self, level: int) -> bool:
        return "n" not in self._switches or level not in _levels_in(self._switches["n"])

    def _entry(self, paragraph: Element) -> Entry:
        links = [word_attribute(each, "anchor") for each in paragraph.iter("{*}hyperlink")]
        fields = self.document.references_by_paragraph.get(paragraph, [])
        pages = [each for each in fields if each.code.kind == "PAGEREF"]
        names = (*(each.code.bookmark for each in (*pages, *fields)), *links)
        bookmark = next((each.casefold() for each in names if each), None)
        text = text_of(paragraph)
        if pages and (shown := pages[-1].shown) and text.rstrip().endswith(shown):
            label = text.rstrip().removesuffix(shown)
            label = label.rpartition("\t")[0] or label.rstrip()
        else:
            label = _PAGE.sub("", text)
        return Entry(paragraph, bookmark, label, text[len(label) :])

    def _heading_in(self, bookmark: Bookmark) -> Element:
        """Return a bookmark's heading. It may start in an empty paragraph above that."""
        if bookmark.paragraph in self.headings:
            return bookmark.paragraph
        inside = elements_between(bookmark.start, bookmark.end)
        return next((each for each in inside if each in self.headings), bookmark.paragraph)

    def _candidates(self) -> Iterator[Element]:
        if "b" not in self._switches:
            yield from self.document.positions
        elif part := self.document.bookmarks.get(self._switches["b"].casefold()):
            yield part.paragraph
            yield from (x for x in elements_between(part.start, part.end) if tag_of(x) == "p")

    def _level_of(self, paragraph: Element) -> int | None:
        if name := self._switches.get("c") or self._switches.get("a"):
            codes = (x.code for x in self.document.references_by_paragraph.get(paragraph, ()))
            is_caption = any(x.kind == "SEQ" and x.subject.lower() == name.lower() for x in codes)
            return 1 if is_caption else None
        own = child(paragraph, "pPr")
        if (key := settings_key(own)) not in self._levels:
            self._levels[key] = self._level_by_style(paragraph, child_value(own, "pStyle"))
        is_listed = self._levels[key] and ancestor_of(paragraph, "txbxContent") is None
        return self._levels[key] if is_listed else None

    def _level_by_style(self, paragraph: Element, id: str | None) -> int | None:
        styles, switches = self.document.styles, self._switches
        style = next(iter(styles.chain("paragraph", id)), None)
        name = (child_value(style, "name") or "").casefold()
        listed = [each.strip() for each in re.split("[,;]", switches.get("t", "").casefold())]
        if name and name in listed:
            return whole_number("".join(listed[listed.index(name) + 1 :][:1]), 1)
        if "o" not in switches and "u" not in switches and not switches.keys().isdisjoint("tfl"):
            return None
        if "u" in switches:
            level = styles.heading_level(paragraph)
        else:
            level = int(match[1]) if (match := _BUILT_IN_HEADING.fullmatch(name)) else None
        return level if level in _levels_in(switches.get("o", "")) else None


def contents_of(document: Document) -> list[Contents]:
    """Return the tables of contents and of figures that are not locked."""
    return [
        Contents(document, each)
        for each in document.references
        if each.code.kind == "TOC" and each.story is document.body and not each.field.is_locked
    ]


def _levels_in(span: str) -> range:
    """Return the levels of a switch such as "1-3". With none given, it means all."""
    levels = [int(each) for each in re.findall("[1-9]", span)] or [1, 9]
    return range(levels[0], levels[-1] + 1)


def _is_hidden(node: Element) -> bool:
    return is_set(child(child(parent_of(node), "rPr"), "vanish"))
