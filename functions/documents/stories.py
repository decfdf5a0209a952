"""Finds the parts of a file that hold text or drawings, and gives each an address.

Word calls such a part a story: the body, a header, the footnotes. Here a slide, a chart or the
comments of a sheet are stories too.
"""

from collections import Counter
from collections.abc import Iterator

from functions.documents.addresses import BODY, Address, Only
from functions.documents.opc.package import Package
from functions.documents.paragraphs.paragraph import Paragraph
from functions.documents.paragraphs.story import SMARTART_COPY, Story
from functions.documents.slides.deck import slide_addresses
from functions.documents.workbook.areas import Sheet
from functions.documents.workbook.book import Book

_NOUNS_BY_RELATIONSHIP = {
    "header": "header",
    "footer": "footer",
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "comments": "comments",
    "threadedComment": "comments",
    "notesSlide": "notes",
    "drawing": "drawing",
    "chart": "chart",
    "chartEx": "chart",
    "chartUserShapes": "chart",
    "diagramData": "SmartArt",
    "diagramDrawing": SMARTART_COPY,
}


def part_addresses(package: Package) -> dict[str, Address]:
    """Return the address of each story and each sheet, by its part, in reading order."""
    addresses: dict[str, Address] = {}
    for part, address in _outer_parts(package).items():
        addresses[part] = address
        _add_inner_parts(package, part, addresses)
    return addresses


def stories_of(package: Package) -> list[Story]:
    """Return every story. A sheet is none, since its text is in cells."""
    return [
        Story(package, part, address)
        for part, address in part_addresses(package).items()
        if not (address.steps and isinstance(address.steps[-1], Sheet))
    ]


def paragraphs_of(package: Package) -> Iterator[Paragraph]:
    """Yield every paragraph of every story."""
    for story in package.view(stories_of):
        yield from story.paragraphs


def _outer_parts(package: Package) -> dict[str, Address]:
    match package.kind:
        case "document":
            return {package.main: BODY}
        case "deck":
            return slide_addresses(package)
        case "workbook":
            return {part: Address.of(Sheet(name)) for name, part in Book(package).parts.items()}


def _add_inner_parts(package: Package, owner: str, addresses: dict[str, Address]) -> None:
    seen: Counter[str] = Counter()
    for each in sorted(package.relationships(owner), key=lambda relationship: relationship.target):
        noun = _NOUNS_BY_RELATIONSHIP.get(each.type)
        if noun and not each.is_external and each.target in package:
            seen[noun] += 1
            if each.target not in addresses:
                addresses[each.target] = addresses[owner].inner(Only(noun, seen[noun]))
                _add_inner_parts(package, each.target, addresses)
