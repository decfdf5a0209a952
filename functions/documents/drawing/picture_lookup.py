"""Finds pictures by their names or their addresses."""

from collections import defaultdict
from contextlib import suppress

from functions.documents.errors import CannotEdit
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of
from functions.documents.paragraphs.story import Story
from functions.documents.places import Place, Places
from functions.documents.stories import stories_of
from ontology.errors import InvalidValue, no_such


def pictures_meant(package: Package, name: str, where: str | None) -> dict[Story, list[Element]]:
    """Return the pictures with a name, or else at that address, that are within `where`."""
    stories = [Place(each, each.root) for each in package.view(stories_of)]
    candidates = _pictures_within(stories) if where is None else _pictures_at(package, where)
    chosen = [each for each in candidates if name in names_of(each.element)]
    if not chosen:
        with suppress(InvalidValue):  # It is no address either.
            allowed = set(candidates)
            chosen = [each for each in _pictures_at(package, name) if each in allowed]
    if not chosen:
        known = {names_of(x.element)[0] or str(x.address) for x in candidates}
        raise InvalidValue(no_such(where or package.label, "picture", name, known))
    found = defaultdict(list)
    for place in chosen:
        if ancestor_of(place.element, "object") is not None:
            raise CannotEdit(
                f"The picture at {place.address} shows an embedded object, whose program draws it "
                "anew. Remove it with delete, and add a picture with python-docx."
            )
        found[place.story].append(place.element)
    return found


def names_of(picture: Element) -> list[str]:
    """Return the names that a picture has. The one that Office shows comes first."""
    if tag_of(picture) == "imagedata":
        return [parent_of(picture).get("id", "")]
    frames = picture.iterancestors("{*}inline", "{*}anchor")
    named = [
        *(x for each in frames for x in each.iterfind("{*}docPr")),
        *picture.iterfind("*/{*}cNvPr"),
    ]
    return [each.get("name", "") for each in named] or [""]


def pictures_in(element: Element) -> list[Element]:
    """Return the pictures that an element is or holds, in today's markup or in the older VML."""
    pictures = element.iter("{*}pic", "{*}imagedata")
    return [x for x in pictures if tag_of(x) == "imagedata" or x.find(".//{*}blip") is not None]


def _pictures_at(package: Package, address: str) -> list[Place]:
    """Return the pictures at an address or inside it, with their copies for older programs."""
    pictures = _pictures_within(package.view(Places).at(address))
    return list(dict.fromkeys([*pictures, *(x for each in pictures for x in _copies_of(each))]))


def _pictures_within(places: list[Place]) -> list[Place]:
    return [Place(story, each) for story, element in places for each in pictures_in(element)]


def _copies_of(picture: Place) -> list[Place]:
    if (choice := ancestor_of(picture.element, "Choice")) is None:
        return []
    own = pictures_in(choice)
    copies = [x for each in choice.itersiblings("{*}Fallback") for x in pictures_in(each)]
    if len(own) != len(copies):
        return []
    return [Place(picture.story, copies[own.index(picture.element)])]
