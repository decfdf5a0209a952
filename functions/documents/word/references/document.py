"""Finds the references in one version of a document, and what they can point at."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from functions.documents.opc.package import Package
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    namespace_of,
    qualified,
    word_attribute,
)
from functions.documents.paragraphs.paragraph import Piece, is_deleted, text_of
from functions.documents.paragraphs.story import Story
from functions.documents.stories import stories_of
from functions.documents.word.editing.cuts import paragraph_marked_by
from functions.documents.word.fields.codes import Code
from functions.documents.word.fields.field import Field, Fields
from functions.documents.word.fields.text import joined, pieces_between
from functions.documents.word.forms.legacy import LegacyField, legacy_fields
from functions.documents.word.reading.numbering import Number, Numbering, has_deleted_mark
from functions.documents.word.reading.styles import Styles

_WITHOUT_A_SUBJECT = {
    *("AUTHOR", "COMMENTS", "DATE", "FILENAME", "INDEX", "KEYWORDS", "NUMPAGES", "PAGE", "SECTION"),
    *("SUBJECT", "TEMPLATE", "TIME", "TITLE", "TOC", "USERADDRESS", "USERNAME"),
}
"""The built-in fields whose names a bookmark may well have too."""


@dataclass(frozen=True, eq=False)
class Reference:
    """A whole field that no tracked change deletes."""

    story: Story
    field: Field
    paragraph: Element
    code: Code

    @cached_property
    def result(self) -> list[list[Piece]]:
        """The text that it showed when first asked, by paragraph."""
        return self.field.result

    @property
    def shown(self) -> str:
        return joined(self.result)


@dataclass(frozen=True, eq=False)
class Bookmark:
    start: Element
    end: Element
    paragraph: Element
    """The paragraph that it starts in, or just before."""

    @property
    def name(self) -> str:
        return word_attribute(self.start, "name") or ""

    @property
    def text(self) -> str:
        return joined(pieces_between(self.start, self.end))


class Document:
    """A Word document as it reads once its tracked changes are accepted."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.styles = package.view(Styles)
        namespace = namespace_of(package.xml(package.main))
        self.stories = [x for x in stories_of(package) if namespace_of(x.root) == namespace]
        self.body = self.stories[0]

    @cached_property
    def references(self) -> list[Reference]:
        """Every field, story by story and in order."""
        return [each for story in self.stories for each in self._references_in(story)]

    @cached_property
    def references_by_paragraph(self) -> dict[Element, list[Reference]]:
        found = defaultdict(list)
        for each in self.references:
            found[each.paragraph].append(each)
        return dict(found)

    @cached_property
    def bookmarks(self) -> dict[str, Bookmark]:
        """The bookmarks by their names in lower case, without those of deleted paragraphs."""
        found: dict[str, Bookmark] = {}
        for root in (each.root for each in self.stories):
            ends = {word_attribute(each, "id"): each for each in root.iter("{*}bookmarkEnd")}
            for start in root.iter("{*}bookmarkStart"):
                paragraph = paragraph_marked_by(start)
                if paragraph is not None and not is_gone(paragraph):
                    bookmark = Bookmark(
                        start, ends.get(word_attribute(start, "id"), start), paragraph
                    )
                    found.setdefault(bookmark.name.casefold(), bookmark)
        return found

    @cached_property
    def form_fields(self) -> dict[str, LegacyField]:
        """The legacy form fields, by the names of their bookmarks in lower case."""
        fields = [each for story in self.stories for each in legacy_fields(story)]
        return {name.casefold(): each for each in reversed(fields) for name in each.names}

    @cached_property
    def numbers(self) -> dict[Element, Number]:
        """The automatic number of each paragraph of the body that has one."""
        return self.package.view(Numbering).items_in(self.body.root)

    @cached_property
    def paragraphs(self) -> dict[Story, list[Element]]:
        return {x: list(x.root.iter(qualified(x.root, "p"))) for x in self.stories}

    @cached_property
    def positions(self) -> dict[Element, int]:
        """The place of each paragraph of the body, from 0."""
        return {each: index for index, each in enumerate(self.paragraphs[self.body])}

    @cached_property
    def texts(self) -> dict[Element, str]:
        """Each paragraph's words when first asked for. They are read fast, and so without tabs."""
        tag = qualified(self.body.root, "t")
        paragraphs = (each for listed in self.paragraphs.values() for each in listed)
        return {x: "".join([node.text or "" for node in x.iter(tag)]) for x in paragraphs}

    def number_above(self, paragraph: Element | None) -> Number | None:
        """Return a paragraph's number, or else that of the nearest numbered one above it."""
        return self._numbers_above.get(paragraph)

    @cached_property
    def _numbers_above(self) -> dict[Element | None, Number | None]:
        found: dict[Element | None, Number | None] = {}
        last = None
        for each in self.positions:
            number = self.numbers.get(each)
            found[each] = last = number if number and number.is_counted else last
        return found

    def target_of(self, reference: Reference) -> Bookmark | None:
        return self.bookmarks.get(reference.code.bookmark or "")

    def form_field_of(self, reference: Reference) -> LegacyField | None:
        return self.form_fields.get(reference.code.bookmark or "")

    def links(self) -> Iterator[tuple[Story, Element, str]]:
        """Yield each hyperlink to a place in the document, with its bookmark in lower case."""
        external = self.package.relationship_attribute("id")
        for story in self.stories:
            for link in story.root.iter("{*}hyperlink"):
                if (anchor := word_attribute(link, "anchor")) and not link.get(external):
                    yield story, link, anchor.casefold()

    def _references_in(self, story: Story) -> Iterator[Reference]:
        for field in Fields(story.root).all:
            paragraph = ancestor_of(field.start, "p")
            if paragraph is not None and _is_readable(field):
                yield Reference(story, field, paragraph, self._code_of(field))

    def _code_of(self, field: Field) -> Code:
        """Return a field's code. Word lets `REF` be left out before a bookmark's name."""
        code = field.code
        is_bare_name = not code.subject and code.kind not in _WITHOUT_A_SUBJECT
        if is_bare_name and code.kind.casefold() in self.bookmarks:
            return code._replace(kind="REF", subject=code.kind)
        return code


def _is_readable(field: Field) -> bool:
    """Return whether a field is whole, has a code of plain text, and is not being deleted."""
    if field.end is None or field.is_computed or is_deleted(field.start):
        return False
    is_emptied = field.is_simple and field.start.find("{*}del") is not None and not field.result
    return not is_emptied


def is_gone(paragraph: Element) -> bool:
    """Return whether tracked changes delete all of a paragraph."""
    return (has_deleted_mark(paragraph) and not text_of(paragraph)) or is_deleted(paragraph)
