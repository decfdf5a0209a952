"""The sections of an outline that tell an agent which layouts a deck has."""

from collections import defaultdict

from functions.documents.opc.package import Package
from functions.documents.reading.sections import Section
from functions.documents.slides.deck import slides_of
from functions.documents.slides.layouts import layouts_of
from ontology.errors import listing

LAYOUTS = "layouts"
_MOST_NAMES = 30


def layout_names(package: Package) -> list[Section]:
    """Return a section of one line that names a deck's layouts, or nothing for any other file."""
    if package.kind != "deck":
        return []
    names = listing(list(dict.fromkeys(repr(x.name) for x in layouts_of(package))), _MOST_NAMES)
    return [Section(LAYOUTS, [f"{names} (for their placeholders: part={LAYOUTS!r})"], LAYOUTS)]


def layout_details(package: Package) -> Section:
    """Return a line for each layout, with its placeholders and the slides that are on it."""
    users = defaultdict(list)
    for number, slide in enumerate(slides_of(package), 1):
        for layout in package.related(slide, "slideLayout"):
            users[layout].append(str(number))
    lines = [
        f"{each}. Slides on it: {listing(users[each.part])}" if each.part in users else str(each)
        for each in layouts_of(package)
    ]
    return Section(LAYOUTS, lines, LAYOUTS)
