"""Matches the styles of two Word files, and copies a list from one to the other."""

from collections.abc import Hashable
from copy import deepcopy

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.xml import Element, qualified, remove, word_attribute

STYLE_USES = ("{*}pStyle", "{*}rStyle", "{*}tblStyle", "{*}basedOn", "{*}link", "{*}next")


def style_name(style: Element) -> Hashable:
    """Return what a style shares with its namesake in another file, whose id may differ."""
    name = word_attribute(style.find("{*}name")) or word_attribute(style, "styleId") or ""
    return word_attribute(style, "type"), name.casefold()


def add_list_definition(numbering: Element, definition: Element) -> Element:
    """Add a copy of another file's `abstractNum`, without its picture bullets, and return it."""
    definition, others = deepcopy(definition), numbering.findall("{*}abstractNum")
    number = next(unused_numbers(word_attribute(x, "abstractNumId") or "" for x in others))
    definition.set(qualified(numbering, "abstractNumId"), str(number))
    for picture in list(definition.iter("{*}lvlPicBulletId")):
        remove(picture)
    numbering.insert(len(numbering.findall("{*}numPicBullet")) + len(others), definition)
    return definition


def add_list(numbering: Element, instance: Element, definition: Element, id: str) -> Element:
    """Add a copy of another file's `num` that has this definition and this id, and return it."""
    instance = deepcopy(instance)
    instance.set(qualified(numbering, "numId"), id)
    instance[0].set(qualified(numbering, "val"), word_attribute(definition, "abstractNumId") or "")
    for picture in list(instance.iter("{*}lvlPicBulletId")):
        remove(picture)
    numbering.insert(len(numbering) - len(numbering.findall("{*}numIdMacAtCleanup")), instance)
    return instance
