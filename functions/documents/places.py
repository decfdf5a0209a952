"""Finds the paragraph, table, row, cell or shape at an address that someone typed."""

import difflib
from collections import defaultdict
from typing import NamedTuple

from functions.documents.addresses import Address, FirstParagraph, Numbered
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of
from functions.documents.paragraphs.story import Story
from functions.documents.reading.wanted import Wanted
from functions.documents.stories import stories_of
from ontology.errors import InvalidValue, brief

_MOST_COMPARED = 2000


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
        address with its first paragraph, and is what that address gives here.
        """
        if not isinstance(typed, str):
            raise InvalidValue(f'An address is a text such as "paragraph 3", not {brief(typed)}.')
        spelling = typed.strip().removesuffix(" (tracked)")
        if isinstance(typed, FirstParagraph):
            spelling += ", paragraph 1"
        address = self._by_exact_spelling.get(spelling, self._by_spelling.get(spelling.casefold()))
        if address is not None:
            return self._by_address[address]
        wanted = Wanted(spelling)
        found = [each for each in self._by_address if wanted.includes(each)]
        if not found:
            raise InvalidValue(f"{self._label} has no {brief(typed)}. {self._nearest(spelling)}")
        depth = min(len(each.steps) for each in found)
        return [x for each in found if len(each.steps) == depth for x in self._by_address[each]]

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
