"""Writes a story as the lines of an outline: its text, charts and pictures."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from functions.documents.addresses import BODY, Address, Numbered
from functions.documents.drawing.picture_lookup import names_of
from functions.documents.drawing.series import Points, Series, series_of
from functions.documents.opc.xml import Element, is_true, tag_of, word_attribute
from functions.documents.paragraphs.paragraph import Paragraph, is_deleted
from functions.documents.paragraphs.reader import Stretch, text_within
from functions.documents.paragraphs.story import Story
from functions.documents.paragraphs.visibility import (
    ConcealedObject,
    Reason,
    with_invisible_characters_marked,
)
from functions.documents.reading.annotations import Annotation, Annotations
from functions.documents.reading.readers import reader_of
from functions.documents.workbook.reading.display import displayed
from ontology.errors import listing

_MOST_POINTS = 1000
_OF_NOTES = ("footnotes", "endnotes", "comments")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")


class Line(NamedTuple):
    """A line of an outline, and the addresses of what it shows."""

    text: str
    addresses: tuple[Address, ...] = ()


class StoryLines:
    """The outline of one story."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self._reader = reader_of(story)
        self._annotations = story.package.view(Annotations)
        # In Word, a header's bare "paragraph 1" would be taken for the body's.
        is_like_body = story.package.kind == "document" and not story.address.has(*_OF_NOTES)
        self._implied = BODY if is_like_body else story.address
        """The start of each address, which the heading gives and the lines leave out."""

    @property
    def title(self) -> str:
        """The story's address, and a mark if it is a hidden slide."""
        whole = self._concealed.get(self._story.root)
        return f"{self._story.address}{_mark(whole.reason if whole else None)}"

    def text(self) -> Iterator[Line]:
        """Yield a line for each paragraph that has text, or for each row of a table."""
        filled = (x for x in self._story.paragraphs if x.text or x.element in self._annotations)
        shown = (each for each in filled if not each.is_copy)
        for row, paragraphs in groupby(shown, lambda each: _row_of(each.address)):
            if row is None:
                yield from map(self._paragraph, paragraphs)
            else:
                yield self._row(row, list(paragraphs))

    def others(self) -> Iterator[Line]:
        """Yield a line for each series, picture, concealed shape and revision of a section."""
        story = self._story
        if story.address.has("chart"):
            is_1904 = any(is_true(x.get("val", "1")) for x in story.root.iter("{*}date1904"))
            yield from (Line(_series(each, is_1904)) for each in series_of(story.root))
        for picture, address in story.pictures.items():
            if not is_deleted(picture):
                yield self._picture(picture, address)
        for span, text in self._annotations.elsewhere.items():
            if span.story.part == story.part:
                yield Line(text)
        for element, noun, content, reason, _ in self._concealed.values():
            if noun not in ("slide", "picture") and element.find(".//{*}t") is None:
                text = f"{noun.capitalize()} {content!r}{_mark(reason)}"
                yield Line(text, (story.address_of(element),))
        yield from (*self._shapes_without_text(), *self._special_pages())

    def _shapes_without_text(self) -> Iterator[Line]:
        """Yield one line for a slide's drawings, so that a slide of them does not look blank."""
        if tag_of(root := self._story.root) != "sld":
            return
        shapes = (x for x in root.iter("{*}sp", "{*}cxnSp") if x.find("*/*/{*}ph") is None)
        names = [
            repr(properties.get("name", ""))
            for each in shapes
            if not (each in self._concealed or self._story.is_copy(each) or text_within(each))
            for properties in each.iterfind("*/{*}cNvPr")
        ]
        if names:
            yield Line(f"Shapes with no text: {listing(names)}")

    def _special_pages(self) -> Iterator[Line]:
        """Yield a line for each kind of page that does not show a document's usual header."""
        package = self._story.package
        if package.kind != "document" or self._story.part != package.main:
            return
        settings = map(package.xml, package.related(package.main, "settings"))
        flags = {
            "The first page of a section has": self._story.root.findall(".//{*}sectPr/{*}titlePg"),
            "Even pages have": [x for each in settings for x in each.iter("{*}evenAndOddHeaders")],
        }
        for pages, found in flags.items():
            if any(is_true(word_attribute(each) or "1") for each in found):
                yield Line(f"{pages} a separate header and footer, which may be empty.")

    def _paragraph(self, paragraph: Paragraph) -> Line:
        level = self._reader.heading_level(paragraph.element)
        heading = f"{'#' * (2 + level)} " if level else ""
        label = paragraph.own_address.relative_to(self._implied)
        return Line(f"{heading}[{label}] {self._text_of(paragraph)}", addresses_of(paragraph))

    def _row(self, row: Address, paragraphs: list[Paragraph]) -> Line:
        cells = []
        for paragraph in paragraphs:
            cell, *inside = paragraph.own_address.relative_to(row).steps
            column = cell.number if isinstance(cell, Numbered) else cell
            cells.append(f"{', '.join(map(str, [column, *inside]))}: {self._text_of(paragraph)}")
        addresses = tuple(each for paragraph in paragraphs for each in addresses_of(paragraph))
        return Line(f"[{row.relative_to(self._implied)}] {' | '.join(cells)}", addresses)

    def _text_of(self, paragraph: Paragraph) -> str:
        stretches = self._reader.stretches(paragraph.element)
        text = "".join(_annotated(stretches, self._annotations.of(paragraph.element)))
        if number := self._reader.number_of(paragraph.element):
            text = f"{number} {text}"
        reason = self._reason_around(paragraph.element)
        return f"[{reason.state}: {text}]" if reason else text

    def _picture(self, picture: Element, address: Address) -> Line:
        text = f"Picture {names_of(picture)[0]!r}{_mark(self._reason_around(picture))}"
        return Line(f"[{address.relative_to(self._implied)}] {text}", (address,))

    def _reason_around(self, element: Element) -> Reason | None:
        """Return why a shape that is or holds an element is not seen."""
        for each in (element, *element.iterancestors()):
            if each in self._concealed and each is not self._story.root:
                return self._concealed[each].reason
        return None

    @cached_property
    def _concealed(self) -> dict[Element, ConcealedObject]:
        return {each.element: each for each in self._reader.concealed_objects()}


def addresses_of(paragraph: Paragraph) -> tuple[Address, ...]:
    """Return a paragraph's addresses. The first in a cell or a shape is also its "paragraph 1"."""
    address = paragraph.address
    if address.steps and address.steps[-1].noun == "paragraph":
        return (address,)
    return address, address.inner(Numbered("paragraph", 1))


def _row_of(address: Address) -> Address | None:
    """Return the innermost row of a table that an address is in."""
    cells = [index for index, step in enumerate(address.steps) if step.noun == "cell"]
    return Address(address.steps[: cells[-1]]) if cells else None


def _annotated(stretches: list[Stretch], annotations: list[Annotation]) -> Iterator[str]:
    """Yield the pieces of a paragraph's line, with each annotation at its offset."""
    pending, start = deque(annotations), 0
    for text, look in stretches:
        done = 0
        while pending and (cut := pending[0].offset - start) < len(text):
            yield _marked(Stretch(text[done:cut], look))
            yield pending.popleft().text
            done = cut
        yield _marked(Stretch(text[done:], look))
        start += len(text)
    yield from (each.text for each in pending)


def _marked(stretch: Stretch) -> str:
    text, (reason, script) = with_invisible_characters_marked(stretch.text), stretch.look
    words = marked = text.strip()
    if script:
        marked = f"<{script}>{marked}</{script}>"
    if reason:
        marked = f"[{reason.state}: {marked}]"
    return text.replace(words, marked, 1) if words else text


def _mark(reason: Reason | None) -> str:
    return f" ({reason.state})" if reason else ""


def _series(series: Series, is_1904: bool) -> str:
    count = max(series.categories.count, series.values.count)

    def listed(points: Mapping[int, str]) -> str:
        texts = [points.get(index, "(blank)") for index in range(min(count, _MOST_POINTS))]
        rest = [f"and {count - _MOST_POINTS:,} more"] if count > _MOST_POINTS else []
        return ", ".join([*texts, *rest])

    mark = " (hidden)" if series.is_hidden else ""
    labels = _labels(series.categories, is_1904)
    categories = listed(labels) if labels else "points"
    sizes = f", with sizes {listed(series.sizes.texts)}" if series.sizes.texts else ""
    return f"Series {series.name!r}{mark}: {listed(series.values.texts)} for {categories}{sizes}"


def _labels(categories: Points, is_1904: bool) -> Mapping[int, str]:
    """Return the categories as the axis shows them, so that a date does not read as a number."""
    code = categories.number_format
    if not code or code == "General":
        return categories.texts
    return {
        index: displayed(float(text), code, is_1904=is_1904) if _NUMBER.fullmatch(text) else text
        for index, text in categories.texts.items()
        if index < _MOST_POINTS
    }
