"""Merges a slide's animations, which name shapes by id and paragraphs by position."""

from collections.abc import Hashable
from copy import deepcopy

from functions.documents.compare.nodes import Node
from functions.documents.drawing.merging.items import last_of
from functions.documents.merging.meanings import meaning_of_related
from functions.documents.merging.placing import insert_after
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.xml import Element, parent_of, remove, whole_number
from functions.documents.paragraphs.comparing.blocks import align_blocks
from functions.documents.slides.merging.shape_ids import shape_ids_in
from functions.documents.slides.repairs import remove_effect

_POSITIONS = {"p:cTn": "id", "p:tn": "val"}  # Effects are numbered in order, whenever one changes.


class Animations:
    """The animations of three versions of a slide. Make it before the slide's shapes are merged.

    Making it claims them from the roots.
    """

    def __init__(self, trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
        self._trees, self._base, self._source, self._target = trees, base, source, target
        timings = [each.claim("p:timing") for each in (base, source, target)]
        self._earlier = Node(deepcopy(target.element), target.source) if any(timings) else None

    def merge(self) -> None:
        """Keep each effect with its shape and paragraphs, and take the side that changed them."""
        if self._earlier is None:
            return
        base, source, target = self._base, self._source, self._target
        lost = [self._follow(base, base), self._follow(source, source)]
        lost.append(self._follow(target, self._earlier))
        old, new, present = (each.copy().find("p:timing") for each in (base, source, target))
        was, wanted, own = (each and _meaning(each) for each in (old, new, present))
        if (lost[1] | lost[2]) - lost[0]:
            reason = "one animated something that the other deleted"
            self._trees.three_way.conflict(base.address, "animations", "animations", reason)
        elif wanted in (was, own):
            return
        elif own != was:
            self._trees.conflict(old, new, present, "both changed its animations")
        else:
            self._replace(present, new)

    def _replace(self, old: Node | None, new: Node | None) -> None:
        if old:
            self._trees.remove(old)
        root = self._target.element
        for empty in root.findall("{*}timing"):
            remove(empty)
        if new:
            before = ("cSld", "clrMap", "clrMapOvr", "sldLayoutIdLst", "transition")
            previous = last_of(root, *before, "AlternateContent")
            insert_after(root, previous, self._trees.copy(new, self._target.source.part))

    def _follow(self, version: Node, shapes: Node) -> set[Hashable]:
        """Point a version's effects at the result. Remove and return those that have no object."""
        root, lost = version.element, set[Hashable]()
        gone = shape_ids_in(shapes.element) - shape_ids_in(self._target.element)
        old, new = _paragraphs_by_shape(shapes), _paragraphs_by_shape(self._target)
        positions: dict[str, dict[int, int]] = {}
        for target in root.findall("{*}timing//*[@spid]"):
            id, extent = target.get("spid", ""), target.find("{*}txEl/{*}pRg")
            is_lost = id in gone
            if not is_lost and extent is not None and id in old:
                if id not in positions:
                    positions[id] = _new_positions(old[id], new.get(id, []))
                is_lost = not _move_range(extent, positions[id], len(old[id]))
            if is_lost:
                lost.add(id)
                if root in target.iterancestors():
                    remove_effect(target)
        return lost


def _paragraphs_by_shape(root: Node) -> dict[str, list[Node]]:
    shapes = (parent_of(parent_of(each)) for each in root.element.iter("{*}cNvPr"))
    return {
        shape[0][0].get("id", ""): [Node(x, root.source) for x in shape.iterfind("{*}txBody/{*}p")]
        for shape in shapes
    }


def _new_positions(old: list[Node], new: list[Node]) -> dict[int, int]:
    positions = {node: at for side in (old, new) for at, node in enumerate(side)}
    return {positions[x.old]: positions[x.new] for x in align_blocks(old, new) if x.old and x.new}


def _move_range(extent: Element, positions: dict[int, int], count: int) -> bool:
    """Give a range of paragraphs their new positions. Return False if all of them are gone."""
    first, last = (whole_number(extent.get(name)) for name in ("st", "end"))
    kept = [new for old, new in positions.items() if first <= old <= last]
    if kept:
        extent.attrib.update({"st": str(min(kept)), "end": str(max(kept))})
    return bool(kept) or first >= count


def _meaning(timing: Node) -> Hashable:
    """Return a key for what animations do, or None if there are none, as PowerPoint may save."""
    nodes = list(timing.descendants())
    if not any(each.name == "p:tgtEl" for each in nodes):
        return None
    return tuple(
        (
            node.name,
            frozenset(x for x in node.attributes.items() if x[0] != _POSITIONS.get(node.name)),
            node.text,
            len(node.children),
            tuple(meaning_of_related(node.source.version, x) for x in node.relationships.values()),
        )
        for node in nodes
    )
