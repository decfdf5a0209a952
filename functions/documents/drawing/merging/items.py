"""What the merges of paragraphs, rows, shapes and series have in common."""

from collections.abc import Callable, Iterable

from functions.documents.compare.nodes import Node
from functions.documents.drawing.merging.edits import is_edited
from functions.documents.merging.placing import insert_after
from functions.documents.merging.sequences import Doubt, Slot
from functions.documents.merging.three_way import BOTH_MOVED, CHANGED_AND_DELETED, NO_CERTAIN_PLACE
from functions.documents.merging.trees import Merger, TreeMerger
from functions.documents.opc.xml import Element


def merge_item(
    trees: TreeMerger,
    slot: Slot[Node],
    target_part: str,
    merge: Merger | None = None,
    was_edited: Callable[[Node, Node], bool] = is_edited,
) -> Element | None:
    """Merge, copy or delete one item, and return its element if the result has it.

    An item that only Office's saving has changed may be deleted. `arrange` must follow.
    """
    base, source, target = slot.base, slot.source, slot.target
    if base and source and target:
        (merge or trees.merge)(base, source, target)
    elif base:
        if (survivor := source or target) and was_edited(base, survivor):
            trees.conflict(base, source, target, CHANGED_AND_DELETED)
        elif target:
            trees.remove(target)
            return None
    elif source and not target:
        return trees.copy(source, target_part)
    elif source and target and is_edited(source, target):
        trees.conflict(None, source, target, "both added it, in different forms")
    return target.element if target else None


def refuse_doubtful_places(trees: TreeMerger, slots: Iterable[Slot[Node]]) -> None:
    """Record a conflict for each item whose place is uncertain. Both sides may add at one place."""
    for slot in slots:
        if slot.doubt and slot.doubt is not Doubt.SHARED_GAP:
            reason = BOTH_MOVED if slot.doubt is Doubt.BOTH_MOVED else NO_CERTAIN_PLACE
            trees.conflict(slot.base, slot.source, slot.target, reason)


def arrange(parent: Element, previous: Element | None, items: Iterable[Element | None]) -> None:
    """Put these elements into a parent, one after another, from after `previous` or else first."""
    for each in items:
        if each is None:
            continue
        if each.getparent() is not parent or each.getprevious() is not previous:
            insert_after(parent, previous, each)
        previous = each


def last_of(parent: Element, *names: str) -> Element | None:
    """Return the last child that has one of these names, which have no prefixes."""
    return next(parent.iterchildren([f"{{*}}{name}" for name in names], reversed=True), None)
