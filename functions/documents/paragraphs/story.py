"""A part that holds paragraphs or drawings, such as a document's body, a slide or a chart."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from functions.documents.addresses import Address, Numbered
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of
from functions.documents.paragraphs.locating import PARAGRAPH_TAGS, Locator, is_fallback
from functions.documents.paragraphs.paragraph import Paragraph

SMARTART_COPY = "SmartArt copy"
"""The noun for the shapes that Office draws from a SmartArt diagram's data, and saves too."""


class Story:
    def __init__(self, package: Package, part: str, address: Address) -> None:
        self.package = package
        self.part = part
        self.address = address

    @property
    def root(self) -> Element:
        return self.package.xml(self.part)

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        """Its paragraphs in order, without the prompts of a layout or a master."""
        elements = list(self.root.iter(*PARAGRAPH_TAGS))
        if self.address.has("layout", "master"):
            elements = [each for each in elements if not _is_prompt(each)]
        return [Paragraph(each, self) for each in elements]

    def address_of(self, element: Element) -> Address:
        """Return the address of the paragraph, cell, table or shape that is or holds an element."""
        return self.address.inner(*self._locator.steps_to(element))

    def addressed_elements(self) -> Iterator[tuple[Element, Address]]:
        """Yield each paragraph, table, row, cell, shape and note with its address."""
        return ((element, self.address.inner(*steps)) for element, steps in self._locator)

    @cached_property
    def with_several_paragraphs(self) -> set[Address]:
        """The address of each shape, cell or the like that has more than one paragraph."""
        seconds = (x for _, x in self._locator if x[-1] == Numbered("paragraph", 2))
        return {self.address.inner(*steps[:-1]) for steps in seconds}

    @cached_property
    def pictures(self) -> dict[Element, Address]:
        """Each picture's address, which in Word is like "paragraph 3, picture 1"."""
        found, counts = {}, Counter[Address]()
        for picture in self.root.iter("{*}pic", "{*}imagedata"):
            if not self.is_copy(picture):
                address = self.address_of(picture)
                if ancestor_of(picture, "r") is not None:
                    counts[address] += 1
                    address = address.inner(Numbered("picture", counts[address]))
                found[picture] = address
        return found

    def is_copy(self, element: Element) -> bool:
        """Return whether an element repeats another, for programs that cannot show that one."""
        return self.address.has(SMARTART_COPY) or is_fallback(element)

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self.root)


def _is_prompt(paragraph: Element) -> bool:
    """Return whether a paragraph is like "Click to add title", which no slide shows."""
    shape = ancestor_of(paragraph, "sp")
    placeholder = None if shape is None else shape.find("*/*/{*}ph")
    return placeholder is not None and placeholder.get("type") != "ftr"
