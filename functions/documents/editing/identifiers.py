"""Hands out the ids of revisions, bookmarks, drawings and shapes, and gives copies their own."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from functions.documents.opc.xml import Element, tag_of

_ORIGIN = "ontofn-origin"

NewIds = dict[tuple[str, int], str]
"""The new id for each old id and number of a copy."""


class Copy(NamedTuple):
    """An element that repeats an earlier one."""

    element: Element
    number: int
    """Which copy it is, from 1. Elements that were repeated together have the same number."""


def stamp_originals(root: Element) -> None:
    """Put a temporary attribute on a tree's elements, by which `find_copies` knows their copies."""
    for number, element in enumerate(root.iterdescendants("{*}*")):
        if element.attrib or tag_of(element) == "instrText":
            element.set(_ORIGIN, str(number))


def find_copies(root: Element) -> list[Copy]:
    """Return the elements that were repeated since `stamp_originals`, and remove its stamps."""
    seen: Counter[str] = Counter()
    copies = []
    for element in root.iter("{*}*"):
        if origin := element.attrib.pop(_ORIGIN, ""):
            if seen[origin]:
                copies.append(Copy(element, seen[origin]))
            seen[origin] += 1
    return copies


def named(copies: Iterable[Copy], names: Collection[str]) -> list[Copy]:
    """Return the copies whose elements have one of these names."""
    return [each for each in copies if tag_of(each.element) in names]


def renumber(copies: Iterable[Copy], attribute: str, new_id: Callable[[str], str]) -> NewIds:
    """Replace an id in each copy by `new_id(old)`. Those that shared one still do."""
    new_ids: NewIds = {}
    for element, number in copies:
        if (old := element.get(attribute)) is not None:
            if (old, number) not in new_ids:
                new_ids[old, number] = new_id(old)
            element.set(attribute, new_ids[old, number])
    return new_ids


def follow(copies: Iterable[Copy], attribute: str, new_ids: NewIds) -> None:
    """Make each copy refer to what was repeated together with it."""
    for element, number in copies:
        if new := new_ids.get((element.get(attribute, ""), number)):
            element.set(attribute, new)


def unused_numbers(taken: Iterable[str], start: int = 1, base: int = 10) -> Iterator[int]:
    """Return the numbers from `start` upwards that none of these attribute values spell.

    Gaps are used, since the highest number in a file may be the highest that Office allows.
    """
    numbers = {_number(each, base) for each in taken}
    return (each for each in count(start) if each not in numbers)


def attribute_values(root: Element, name: str) -> list[str]:
    """Return every value in a tree of an attribute, whose name is given as `Element.get` has it."""
    namespace, _, local = name.lstrip("{").rpartition("}")
    if namespace:
        return list(root.xpath(f"//@n:{local}", namespaces={"n": namespace}, smart_strings=False))
    return list(root.xpath(f"//@{local}", smart_strings=False))


def _number(text: str, base: int) -> int | None:
    try:
        return int(text, base)
    except ValueError:
        return None
