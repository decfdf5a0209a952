"""Finds which shapes of three versions of a slide are the same shape, in whatever group."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from functions.documents.compare.alignment import split_unrelated, text_similarity
from functions.documents.compare.nodes import Node
from functions.documents.drawing.comparing.shapes import LAYERS, align_shapes, frame_of
from functions.documents.merging.meanings import meaning_of_related
from functions.documents.opc.xml import Element, whole_number
from functions.documents.paragraphs.comparing.blocks import text_in

_ALIKE = 0.5


class Match(NamedTuple):
    """A side's version of a shape of the base."""

    shape: Element
    is_certain: bool


def shapes_in(group: Node) -> Iterator[Node]:
    """Yield the shapes in a tree or a group, with those in inner groups, from the back."""
    for child in group.children:
        if child.name in LAYERS:
            yield child
        if child.name == "p:grpSp":
            yield from shapes_in(child)


def properties_of(shape: Element) -> Element:
    """Return the `cNvPr` that has a shape's id and name, or a blank stand-in if it has none."""
    found = next(shape.iter("{*}cNvPr"), None)
    return shape.makeelement("cNvPr") if found is None else found


def match_shapes(old: list[Node], new: list[Node]) -> dict[Element, Match]:
    """Return the new version of each old shape that has one."""
    aligned = split_unrelated(align_shapes(old, new), _are_related)
    copies = Counter(
        (_label_of(x.new), frame)
        for x in aligned
        if x.new and not x.old
        for frame in _frames(x.new)
    )
    pairs = [(each.old, each.new) for each in aligned if each.old and each.new]
    highest = max((_id_of(old) for old, new in pairs if not _is_replaced(old, new)), default=0)
    matches = {}
    for had, has in pairs:
        # A copy that kept the id and the name is told from its original only by its place.
        has_stayed = frame_of(had.element) == frame_of(has.element)
        may_be_copy = copies[_label_of(had), frame_of(had.element) if has_stayed else None] > 0
        # A new shape gets the id and the name of a deleted one, if that had the highest id.
        may_be_new = _id_of(had) > highest and _is_replaced(had, has)
        matches[had.element] = Match(has.element, not (may_be_copy or may_be_new))
    return matches


def _are_related(old: Node, new: Node) -> bool:
    """Return whether two shapes have enough in common. An id or a name alone may be chance."""
    origins = _creation_id(old), _creation_id(new)
    if None not in origins:
        return origins[0] == origins[1]
    signs = (_id_of, _name_of, _placeholder_of, lambda shape: frame_of(shape.element))
    shared = sum(bool(sign(old)) and sign(old) == sign(new) for sign in signs)
    return shared >= 2 or (bool(_content_of(old)) and _have_like_content(old, new))


def _is_replaced(old: Node, new: Node) -> bool:
    """Return whether a shape has another place and other content, and no lasting identity."""
    if _placeholder_of(old) or (_creation_id(old) and _creation_id(new)):
        return False
    has_moved = frame_of(old.element) != frame_of(new.element)
    return has_moved and bool(_content_of(old)) and not _have_like_content(old, new)


def _have_like_content(old: Node, new: Node) -> bool:
    had, has = _content_of(old), _content_of(new)
    if isinstance(had, str) and isinstance(has, str):
        return text_similarity(had, has) >= _ALIKE or had in has
    return had == has


def _content_of(shape: Node) -> Hashable:
    """Return a shape's text, or else its images."""
    blips = shape.descendants("a:blip")
    images = (each for blip in blips for each in blip.relationships.values())
    return text_in(shape) or tuple(meaning_of_related(shape.source.version, x) for x in images)


def _frames(shape: Node) -> list[Hashable]:
    """Return the keys under which a copy is counted: its frame, and None for any frame."""
    return [frame_of(shape.element), None]


def _label_of(shape: Node) -> Hashable:
    return shape.name, _id_of(shape), _name_of(shape)


def _id_of(shape: Node) -> int:
    return whole_number(properties_of(shape.element).get("id"))


def _name_of(shape: Node) -> str | None:
    return properties_of(shape.element).get("name")


def _creation_id(shape: Node) -> str | None:
    found = properties_of(shape.element).find("{*}extLst/*/{*}creationId")
    return None if found is None else found.get("id")


def _placeholder_of(shape: Node) -> Hashable:
    found = shape.element.find("*/{*}nvPr/{*}ph")
    return None if found is None else (found.get("type"), found.get("idx"))
