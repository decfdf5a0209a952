"""Merges the shapes of a slide, a layout or a master: which there are, their groups and order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from functions.documents.compare.alignment import Aligned, align
from functions.documents.compare.nodes import Node
from functions.documents.drawing.comparing.shapes import LAYERS, frame_of
from functions.documents.drawing.merging.edits import essence_of, is_edited
from functions.documents.drawing.merging.items import arrange, last_of, merge_item
from functions.documents.merging.sequences import Doubt, Slot, merge_sequences
from functions.documents.merging.three_way import BOTH_MOVED
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.xml import Element, parent_of, tag_of
from functions.documents.slides.merging.matching import match_shapes, properties_of, shapes_in

_GROUPS = ("p:spTree", "p:grpSp")


@dataclass(eq=False)
class Shape:
    """A shape's element in each version. It is None in a version that lacks it."""

    base: Element | None = None
    source: Element | None = None
    target: Element | None = None
    uncertain_in: list[str] = field(default_factory=list)
    """The sides, "source" or "target", whose element may really be that of another shape."""


def pair_shapes(base: Node, source: Node, target: Node) -> list[Shape]:
    """Return every shape of three versions of a tree, with the tree itself first."""
    old, new, present = (list(shapes_in(each)) for each in (base, source, target))
    in_source, in_target = match_shapes(old, new), match_shapes(old, present)
    shapes = [Shape(base.element, source.element, target.element)]
    for element in (each.element for each in old):
        matches = {"source": in_source.get(element), "target": in_target.get(element)}
        own, other = (match.shape if match else None for match in matches.values())
        uncertain = [side for side, match in matches.items() if match and not match.is_certain]
        shapes.append(Shape(element, own, other, uncertain))
    paired = {match.shape for side in (in_source, in_target) for match in side.values()}
    added = [[each for each in side if each.element not in paired] for side in (new, present)]
    return [*shapes, *_pair_added(*added)]


def _pair_added(source: list[Node], target: list[Node]) -> Iterator[Shape]:
    """Yield the shapes that the sides added, with those that both added only once."""
    aligned = align(source, target, [essence_of], lambda one, other: 0)
    own_ids = {properties_of(x.old.element).get("id") for x in aligned if x.old and not x.new}
    for nodes in aligned:
        own, other = (node.element if node else None for node in nodes[:2])
        ends = [] if own is None or other is None else own.iter("{*}stCxn", "{*}endCxn")
        if any(each.get("id") in own_ids for each in ends):  # One id, but two shapes.
            yield from (Shape(source=own), Shape(target=other))
        else:
            yield Shape(None, own, other)


class ShapeMerger:
    """Merges the shapes that `pair_shapes` has paired, once their ids are the target's."""

    def __init__(self, trees: TreeMerger, shapes: list[Shape], roots: Iterable[Node]) -> None:
        self._trees, self._shapes = trees, shapes
        self._shape_of = {
            element: shape
            for shape in shapes
            for element in (shape.base, shape.source, shape.target)
            if element is not None
        }
        self._nodes: dict[Element | None, Node] = {}
        self._members: dict[Element | None, list[Shape]] = {}
        for root in roots:
            self._nodes |= {each.element: each for each in (root, *shapes_in(root))}
        for element, node in self._nodes.items():
            if node.name in _GROUPS:
                self._members[element] = [self._shape_of[x.element] for x in node.claim(*LAYERS)]
        self._part = self._nodes[shapes[0].target].source.part

    def merge(self) -> None:
        """Merge each shape's own content, and then put the shapes into their groups."""
        groups = {each: self._group_of(each) for each in self._shapes[1:]}
        results = {each: self._merge_shape(each) for each in self._shapes}
        for shape in groups:
            if results[shape] is not None and self._is_homeless(shape, groups, results):
                self._conflict(shape, "one put it in a group that the other took apart or deleted")
                return
        for shape, element in results.items():
            if element is not None and tag_of(element) in ("spTree", "grpSp"):
                members = (x for x in self._order_in(shape) if groups[x] is shape)
                arrange(element, last_of(element, "grpSpPr"), [results[x] for x in members])

    def _merge_shape(self, shape: Shape) -> Element | None:
        slot = self._slot(shape)
        others = {"source": slot.target, "target": slot.source}
        for other in (others[side] for side in shape.uncertain_in):
            if slot.base and (other is None or is_edited(slot.base, other)):
                self._conflict(
                    shape, "one changed it, and the other may have replaced or copied it"
                )
                return shape.target
        if slot.source and slot.source.name in _GROUPS and not (slot.base or slot.target):
            return self._copy_without_members(slot.source)
        return merge_item(self._trees, slot, self._part, was_edited=_is_itself_edited)

    def _copy_without_members(self, group: Node) -> Element:
        copy = group.element.makeelement(group.element.tag, dict(group.element.attrib))
        copy.extend(self._trees.copy(each, self._part) for each in group.children)
        return copy

    def _group_of(self, shape: Shape) -> Shape | None:
        """Return the group or the tree that a shape belongs to in the result."""
        elements = shape.base, shape.source, shape.target
        was, wanted, present = (x if x is None else self._shape_of[parent_of(x)] for x in elements)
        if not (was and wanted and present):
            return present or wanted
        if was not in (wanted, present) and wanted is not present:
            self._conflict(shape, "both put it in a group, but not the same one")
        elif wanted is not present:
            self._check_frame(shape, shape.source if wanted is was else shape.target)
        return present if wanted is was else wanted

    def _check_frame(self, shape: Shape, not_regrouped: Element | None) -> None:
        """A position counts within a group, and the group's own frame is worked out from it."""
        if shape.base is None or not_regrouped is None:
            return
        if frame_of(not_regrouped) != frame_of(shape.base):
            self._conflict(shape, "one moved or resized it, and the other changed its group")

    def _is_homeless(
        self, shape: Shape, groups: dict[Shape, Shape | None], results: dict[Shape, Element | None]
    ) -> bool:
        """Return whether a shape's group is gone, or lies inside the shape."""
        seen = {shape}
        while (group := groups.get(shape)) is not None:
            if group in seen or results[group] is None:
                return True
            seen.add(shape := group)
        return False

    def _order_in(self, group: Shape) -> list[Shape]:
        """Return the shapes that any version has in a group, in their merged order."""
        old, new, present = (
            self._members.get(each, []) for each in (group.base, group.source, group.target)
        )
        slots = merge_sequences(_aligned(old, new), _aligned(old, present), lambda shape: shape)
        for slot in slots:
            if slot.base and slot.doubt is Doubt.BOTH_MOVED:
                self._conflict(slot.base, BOTH_MOVED)
        return list(dict.fromkeys(filter(None, (x.target or x.source for x in slots))))

    def _slot(self, shape: Shape) -> Slot[Node]:
        base, source, target = map(self._nodes.get, (shape.base, shape.source, shape.target))
        return Slot(base, source, target)

    def _conflict(self, shape: Shape, reason: str) -> None:
        slot = self._slot(shape)
        self._trees.conflict(slot.base, slot.source, slot.target, reason)


def _aligned(old: list[Shape], new: list[Shape]) -> list[Aligned[Shape]]:
    return align(old, new, [lambda shape: shape], lambda one, other: 0)


def _is_itself_edited(base: Node, side: Node) -> bool:
    """Return whether a shape was edited. For a group, that leaves out its members."""
    if base.name not in _GROUPS:
        return is_edited(base, side)
    return [*map(essence_of, base.children)] != [*map(essence_of, side.children)]
