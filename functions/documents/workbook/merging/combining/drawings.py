"""Merges the charts, pictures and shapes that are drawn on a sheet."""

from collections.abc import Hashable

from functions.documents.compare.alignment import Aligned, align
from functions.documents.compare.nodes import Node
from functions.documents.drawing.merging.edits import is_edited
from functions.documents.editing.identifiers import unused_numbers
from functions.documents.merging.meanings import meaning_of
from functions.documents.merging.placing import insert_after
from functions.documents.merging.sequences import merge_sequences
from functions.documents.merging.three_way import CHANGED_AND_DELETED
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.xml import Element

_GEOMETRY = ("xdr:from", "xdr:to", "xdr:pos", "xdr:ext")


def merge_drawing(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge three versions of a drawing's root. The order in which they are stacked follows."""
    to_source, to_target = (_aligned(base.children, each.children) for each in (source, target))
    previous = None
    for slot in merge_sequences(to_source, to_target, meaning_of):
        old, new, present = slot.base, slot.source, slot.target
        element = present.element if present else None
        if old and new and present:
            _merge_anchor(trees, old, new, present)
        elif old and (survivor := new or present):
            if is_edited(old, survivor):
                trees.conflict(old, new, present, CHANGED_AND_DELETED)
            elif present:
                trees.remove(present)
                element = None
        elif new and not present:
            element = _renumbered(trees.copy(new, target.source.part), target.element)
        if element is not None:
            if slot.must_be_placed:
                insert_after(target.element, previous, element)
            previous = element


def _aligned(old: list[Node], new: list[Node]) -> list[Aligned[Node]]:
    return align(old, new, (meaning_of, _name, _content, _place), lambda *_: 0)


def _name(anchor: Node) -> Hashable:
    properties = next(anchor.element.iter("{*}cNvPr"), None)
    return None if properties is None else properties.get("name")


def _content(anchor: Node) -> Hashable:
    return tuple(meaning_of(each) for each in anchor.children if each.name not in _GEOMETRY)


def _place(anchor: Node) -> Hashable:
    kinds = tuple(each.name for each in anchor.children)
    return kinds, tuple(each.digest for each in anchor.children if each.name in _GEOMETRY)


def _merge_anchor(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge one drawing. Its position and size are one value, which only one side may change."""
    was, wanted, present = map(_place, (base, source, target))
    if wanted not in (was, present):
        if present != was:
            trees.conflict(base, source, target, "both moved it or changed its size")
            return
        for each in target.children:
            if each.name in _GEOMETRY:
                trees.remove(each)
        places = [each for each in source.children if each.name in _GEOMETRY]
        target.element[:0] = [trees.copy(each, target.source.part) for each in places]
        target.element.tag = source.element.tag
    for each in (base, source, target):
        each.claim(*_GEOMETRY)
    trees.merge_unclaimed(base, source, target)


def _renumbered(copy: Element, drawing: Element) -> Element:
    """Give the shapes of a copy ids that the drawing does not use. Connectors follow them."""
    taken = {each.get("id", "") for each in drawing.iter("{*}cNvPr")}
    own = [each.get("id", "") for each in copy.iter("{*}cNvPr")]
    unused = unused_numbers([*taken, *own], start=2)
    ids = {id: str(next(unused)) for id in dict.fromkeys(own) if id in taken}
    for each in copy.iter("{*}cNvPr", "{*}stCxn", "{*}endCxn"):
        each.set("id", ids.get(each.get("id", ""), each.get("id", "")))
    return copy
