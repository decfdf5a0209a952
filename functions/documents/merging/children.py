"""Works out which children a merged element has, and in which order."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence

from functions.documents.compare.markup import names
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import align_nodes, identity_of
from functions.documents.merging.meanings import meaning_of
from functions.documents.merging.placing import Order, rank_in
from functions.documents.merging.sequences import Doubt, Slot, merge_sequences

_ANY_ORDER = names("cp:coreProperties app:Properties")


def merged_children(
    parent: Node, versions: tuple[Sequence[Node], Sequence[Node], Sequence[Node]], order: Order
) -> list[Slot[Node]]:
    """Return a slot for each of the base's, the source's and the target's children."""
    base, *sides = versions
    repeated = {name for each in versions for name in _repeated_names(each)}
    is_unordered = parent.name in parent.source.version.markup.unordered

    def identity(node: Node) -> Hashable:
        return identity_of(node) or (None if node.name in repeated else node.name)

    def has_own_place(node: Node) -> bool:
        if parent.name in _ANY_ORDER or (is_unordered and identity_of(node)):
            return True
        return rank_in(order, node.element) is not None

    to_source, to_target = (
        [x._replace(is_moved=False) if is_unordered else x for x in align_nodes(base, each)]
        for each in sides
    )
    slots = merge_sequences(to_source, to_target, lambda node: identity(node) or meaning_of(node))
    slots = _with_twins_joined(slots, identity)
    added = {each.target.name for each in slots if each.target and not (each.base or each.source)}
    for slot in slots:
        if slot.doubt and (node := slot.source or slot.target):
            extends_a_list = slot.doubt is Doubt.SHARED_GAP and added <= {node.name}
            if extends_a_list or has_own_place(node):
                slot.doubt = None
    return slots


def rival_additions(slots: list[Slot[Node]], order: Order) -> Iterator[tuple[Node, Node]]:
    """Yield the source's and the target's child where each added another of some alternatives."""
    added = [each for each in slots if order and not each.base]
    in_target = (each.target for each in added if each.target and not each.source)
    by_rank = {rank_in(order, each.element): each for each in in_target}
    for source in (each.source for each in added if each.source and not each.target):
        rank = rank_in(order, source.element)
        if rank is not None and (rival := by_rank.get(rank)) and rival.name != source.name:
            yield source, rival


def _repeated_names(nodes: Sequence[Node]) -> set[str]:
    return {name for name, count in Counter(each.name for each in nodes).items() if count > 1}


def _with_twins_joined(
    slots: list[Slot[Node]], identity: Callable[[Node], Hashable]
) -> list[Slot[Node]]:
    """Return the slots with only one for a child that both sides added, at different places."""
    added = {identity(x.target): x for x in slots if x.target and not (x.base or x.source)}
    added.pop(None, None)
    joined = []
    for slot in slots:
        is_new = not (slot.base or slot.target)
        if is_new and slot.source and (twin := added.pop(identity(slot.source), None)):
            twin.source, twin.doubt = slot.source, None
        else:
            joined.append(slot)
    return joined
