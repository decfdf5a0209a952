"""Merges a SmartArt diagram: its data, and the shapes that Office drew from them."""

from collections.abc import Hashable

from functions.documents.compare.nodes import Node
from functions.documents.merging.trees import TreeMerger


def merge_diagrams(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge the parts of a `relIds`. Only Office can lay out a diagram that both sides reshaped."""
    nodes = (base, source, target)
    was, wanted, present = map(_structure_of, nodes)
    if was not in (wanted, present) and wanted != present:
        trees.conflict(base, source, target, "both changed the items or the layout of its SmartArt")
        return
    old, new, own = map(_drawing_of, nodes)
    trees.merge_unclaimed(base, source, target)
    if old and new and own:
        trees.parts.merge(old, new, own)
    elif own:
        reason = "only one version has the drawn copy of its SmartArt"
        trees.three_way.cannot_carry(base.address, "the SmartArt was changed", reason)


def _data_of(ids: Node) -> Node | None:
    version, data = ids.source.version, ids.relationships.get("r:dm")
    return version.root(data.target) if data and version.is_owned(data) else None


def _structure_of(ids: Node) -> Hashable:
    """Return a diagram's layout, and how its items are connected."""
    if (data := _data_of(ids)) is None:
        return None
    connections = data.descendants("dgm:cxn")
    return frozenset(data.element.xpath("//@loTypeId", smart_strings=False)), frozenset(
        tuple(each.value(name) for name in ("srcId", "destId", "srcOrd"))
        for each in connections
        if each.value("type") in (None, "parOf")
    )


def _drawing_of(ids: Node) -> str | None:
    """Return the part with the drawn shapes, which the data name by an id of their owner's."""
    data = _data_of(ids)
    for link in data.element.iter("{*}dataModelExt") if data else ():
        relationship = ids.source.relationships.get(link.get("relId", ""))
        if relationship and relationship.target in ids.source.version.package:
            return relationship.target
    return None
