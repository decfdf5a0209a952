"""Finds the paragraph, table, row, cell or shape at an address that someone typed."""

import difflib
import re
from collections import defaultdict
from typing import NamedTuple

from functions.documents.addresses import Address, FirstParagraph, Numbered, without_remark
from functions.documents.editing.arguments import checked_address
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.story import Story
from functions.documents.paragraphs.table_grid import WIDEST_SPAN
from functions.documents.stories import stories_of
from ontology.errors import InvalidValue, brief, listing

_MOST_COMPARED = 2000
_RANGE = re.compile(r" (\d{1,9}) to (\d{1,9})(?=, |$)", re.IGNORECASE)
_LABEL = re.compile(
    r", (link( tip)?|alternative (text|title)|category|series '.*')( #?\d+)?$", re.IGNORECASE
)
_IN_A_PARAGRAPH = re.compile(
    r"(, (picture|link( tip)?|alternative (text|title))( \d+)?)+$", re.IGNORECASE
)
_NAMED_UNDER_A_HEADING = re.compile(r"(footnote|endnote|comment|shape) ", re.IGNORECASE)


class Place(NamedTuple):
    """An element that has an address, and the story that it is in."""

    story: Story
    element: Element

    @property
    def address(self) -> Address:
        return self.story.pictures.get(self.element) or self.story.address_of(self.element)

    @property
    def is_paragraph(self) -> bool:
        return tag_of(self.element) in ("p", "text")

    @property
    def is_copy(self) -> bool:
        """Whether it repeats another for older programs. It has that one's address."""
        return self.story.is_copy(self.element)


class Places:
    """Everything in a file's stories that has an address. This is a `Package.view`."""

    def __init__(self, package: Package) -> None:
        self._label = package.label
        self._by_address: dict[Address, list[Place]] = defaultdict(list)
        self._headings = [str(each.address) for each in package.view(stories_of)]
        for story in package.view(stories_of):
            self._by_address[story.address].append(Place(story, story.root))
            for element, address in story.addressed_elements():
                self._add(Place(story, element), address)
            for picture, address in story.pictures.items():
                if address.has("picture"):
                    self._add(Place(story, picture), address)
        # Two shapes may have names that differ only by case.
        self._by_exact_spelling = {str(each): each for each in self._by_address}
        self._by_spelling = {key.casefold(): x for key, x in self._by_exact_spelling.items()}

    def at(self, typed: object) -> list[Place]:
        """Return what is at an address, with its copies. Raise `InvalidValue` if nothing is.

        A range such as "paragraph 3 to 9" gives each of them. A cell, a shape or a note shares its
        address with its first paragraph, and is what that address gives here. The heading that
        `outline` prints above a note or a shape may be left out, if only one has that name.
        """
        spelling = without_remark(checked_address(typed))
        if isinstance(typed, FirstParagraph):
            spelling += ", paragraph 1"
        addresses = self._spelled(spelling) or self._in_ranges(spelling)
        if not addresses and len(in_full := self.in_full(spelling)) == 1:
            return self.at(in_full[0])
        if not addresses:
            raise InvalidValue(self._why_not_found(spelling))
        return [place for each in addresses for place in self._by_address[each]]

    def around(self, typed: object) -> list[Place]:
        """Like `at`, but a link, an alternative text or a picture in Word gives what it is in."""
        if isinstance(typed, str) and (inner := _IN_A_PARAGRAPH.search(typed.strip())):
            typed = typed.strip()[: inner.start()]
            if self._spelled(f"{typed}, paragraph 1"):
                typed = FirstParagraph(typed)
        return self.at(typed)

    def in_full(self, spelling: str) -> list[str]:
        """Return the addresses that a line of an outline may have, given without its heading.

        A paragraph or a table is never looked for, since without a heading it is the body's.
        """
        if not _NAMED_UNDER_A_HEADING.match(spelling):
            return []
        candidates = (f"{each}, {spelling}" for each in self._headings)
        return [each for each in candidates if self._spelled(each) or self._in_ranges(each)]

    def _spelled(self, spelling: str) -> list[Address]:
        address = self._by_exact_spelling.get(spelling, self._by_spelling.get(spelling.casefold()))
        return [] if address is None else [address]

    def _in_ranges(self, spelling: str, start: int = 0) -> list[Address]:
        """Return the addresses that the ranges in a spelling stand for, from an offset on."""
        if not (span := _RANGE.search(spelling, start)):
            return []
        found: list[Address] = []
        for number in range(
            int(span[1]), min(int(span[2]), len(self._by_address) + WIDEST_SPAN) + 1
        ):
            if self._spelled(outer := f"{spelling[: span.start()]} {number}"):
                whole = outer + spelling[span.end() :]
                found += self._spelled(whole) or self._in_ranges(whole, len(outer))
        return found

    def _why_not_found(self, spelling: str) -> str:
        if in_full := self.in_full(spelling):
            return (
                f"{brief(spelling)} is in several places. Give one of: {listing(in_full, 5, '; ')}."
            )
        label = _LABEL.search(spelling)
        if label and self._spelled(owner := spelling[: label.start()]):
            return (
                f"{brief(spelling)} is no paragraph, table or shape. If the file has that text, "
                f"set_text changes it. For what it belongs to, give {owner!r}."
            )
        return f"{self._label} has no {brief(spelling)}. {self._nearest(spelling)}"

    def _add(self, place: Place, address: Address) -> None:
        if place.is_paragraph and address.steps[-1].noun != "paragraph":
            address = address.inner(Numbered("paragraph", 1))
        self._by_address[address].append(place)

    def _nearest(self, spelling: str) -> str:
        """Return a sentence that names the addresses most like one that does not exist."""
        start = spelling.casefold().partition(", ")[0]
        known = [each for each in self._by_spelling if each.startswith(start)] or self._by_spelling
        alike = difflib.get_close_matches(spelling.casefold(), list(known)[-_MOST_COMPARED:])
        listed = "; ".join(str(self._by_spelling[each]) for each in alike)
        return f"{f'The nearest are: {listed}. ' if alike else ''}`outline` gives every address."
