"""Puts merged elements into the target's tree, in an order that the schema allows."""

from collections.abc import Sequence

from functions.documents.compare.nodes import Node
from functions.documents.opc.xml import Element, tag_of

Order = Sequence[str]
"""The names of an element's children, without prefixes, as its schema orders them.

Alternatives, of which there may be only one, are written "noFill|solidFill".
"""


def rank_in(order: Order, element: Element) -> int | None:
    """Return an element's position in a schema's order, or None if the order lacks it."""
    name = tag_of(element)
    return next((at for at, names in enumerate(order) if name in names.split("|")), None)


def insert_in_order(parent: Element, child: Element, order: Order) -> bool:
    """Insert a child where the schema has it. Return False, and do nothing, if it does not say."""
    if (rank := rank_in(order, child)) is None:
        return False
    earlier = [each for each in parent if (at := rank_in(order, each)) is not None and at <= rank]
    insert_after(parent, earlier[-1] if earlier else None, child)
    return True


def insert_after(parent: Element, previous: Element | None, child: Element) -> None:
    """Insert a child after another, or else first."""
    if previous is None:
        parent.insert(0, child)
    else:
        previous.addnext(child)


def meaningless_twins(parent: Node, child: Element, order: Order) -> list[Element]:
    """Return what a new child would repeat though the diff passes over it, such as `<w:rPr/>`."""
    markup = parent.source.version.markup
    is_ignored = markup.ignored_if.get(Node(child, parent.source).name)
    if is_ignored is None:
        return []
    is_single = rank_in(order, child) is not None
    twins = (Node(each, parent.source) for each in parent.element.iterchildren(str(child.tag)))
    return [each.element for each in twins if is_ignored(each) and (is_single or each.is_empty)]
