"""Merges the widths of a table's columns and the size of its frame, which follow its shape."""

from collections.abc import Iterable

from functions.documents.compare.nodes import Node
from functions.documents.drawing.merging.items import arrange, merge_item
from functions.documents.merging.sequences import Slot
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.xml import whole_number

_LINES = {"cx": ("{*}gridCol", "w"), "cy": ("{*}tr", "h")}


def merge_grids(trees: TreeMerger, columns: list[Slot[Node]], grid: Node) -> None:
    """Merge the `gridCol`s. A side that adds or deletes some scales the rest, which is no clash."""
    widths = _scaled_widths(columns)
    merge = (lambda *_: None) if widths else None
    # What is in a column's cells decides whether it may be deleted.
    elements = [merge_item(trees, x, grid.source.part, merge, lambda *_: False) for x in columns]
    arrange(grid.element, None, elements)
    for column, element in zip(columns, elements, strict=True):
        if element is not None and column in widths:
            element.set("w", str(widths[column]))


def merge_frames(trees: TreeMerger, base: Node, source: Node, target: Node) -> None:
    """Merge a `graphicFrame`. A table's frame grows by what both sides added to its rows."""
    frames = base, source, target
    sizes = [each.find("p:xfrm", "a:ext") for each in frames]
    has_table = all(each.find("a:graphic", "a:graphicData", "a:tbl") for each in frames)
    if not (has_table and sizes[0] and sizes[1] and sizes[2]):
        trees.merge_unclaimed(base, source, target)
        return
    before = {name: _extent(target, name) for name in _LINES}
    for each in frames:
        each.claim_at("p:xfrm", "a:ext")
    trees.merge_unclaimed(base, source, target)
    for name in _LINES:
        was, wanted, present = (whole_number(each.value(name)) for each in sizes if each)
        if wanted != was:
            grown = present + _extent(target, name) - before[name]
            sizes[2].element.set(name, str(wanted if present == was else max(grown, 0)))


def _extent(frame: Node, dimension: str) -> int:
    tag, attribute = _LINES[dimension]
    return sum(whole_number(each.get(attribute)) for each in frame.element.iter(tag))


def _scaled_widths(columns: list[Slot[Node]]) -> dict[Slot[Node], int]:
    """Return the widths with both sides' scaling applied, or nothing if they merge as they are."""
    common = [each for each in columns if each.base and each.is_kept]
    old, new, present = zip(
        *((x.base, x.source, x.target) for x in common or [Slot()]), strict=True
    )
    is_one_change = all(x.source and x.target for x in columns if x.is_kept) and not any(
        x.source or x.target for x in columns if not x.is_kept
    )
    is_resized_by_both = all(list(map(_width, x)) != list(map(_width, old)) for x in (new, present))
    if is_one_change or not is_resized_by_both or not all(map(_width, old)):
        return {}
    by_source, by_target = (_total(each) / _total(old) for each in (new, present))
    widths = {
        each: _width(each.source) * _width(each.target) / _width(each.base)
        if each.base
        else _width(each.target) * by_source or _width(each.source) * by_target
        for each in columns
        if each.is_kept
    }
    was, wanted, own = map(
        _total, zip(*((x.base, x.source, x.target) for x in columns), strict=True)
    )
    factor = wanted * own / was / (sum(widths.values()) or 1)
    return {column: round(width * factor) for column, width in widths.items()}


def _width(column: Node | None) -> int:
    return max(whole_number(column.value("w")), 0) if column else 0


def _total(columns: Iterable[Node | None]) -> int:
    return sum(map(_width, columns))
