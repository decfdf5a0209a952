"""Merges three versions of an XML element: its attributes, its text and its children."""

from collections.abc import Callable, Mapping, Sequence

from functions.documents.addresses import Address
from functions.documents.compare import phrases
from functions.documents.compare.markup import Markup, names
from functions.documents.compare.names import attribute_name
from functions.documents.compare.nodes import Node
from functions.documents.compare.versions import Version
from functions.documents.merging import placing
from functions.documents.merging.carrying import NoCounterpart
from functions.documents.merging.children import merged_children, rival_additions
from functions.documents.merging.meanings import mean_the_same
from functions.documents.merging.parts import PartMerger
from functions.documents.merging.placing import Order
from functions.documents.merging.saving import RECORDS_OF_SAVING
from functions.documents.merging.sequences import Doubt, Slot
from functions.documents.merging.three_way import (
    BOTH_CHANGED,
    BOTH_MOVED,
    CHANGED_AND_DELETED,
    NO_CERTAIN_PLACE,
    ThreeWay,
)
from functions.documents.opc.xml import XML_SPACE, Element, remove

Merger = Callable[[Node, Node, Node], None]
"""Merges the base's, the source's and the target's version of an element, in the target."""

# The attributes and children of each of these make one value, so half of it cannot be taken.
_INDIVISIBLE = names("""
    w:color w:shd w:u w:pgSz x:color x:fgColor x:bgColor x:tabColor a:solidFill a:gradFill
    a:pattFill a:off a:ext a:chOff a:chExt a:custGeom a:latin wp:extent p:sldSz custom:property
""")


class TreeMerger:
    """Merges elements in general terms, and is blind to the differences that mean nothing.

    `mergers` has the functions that merge some elements in their own way. `orders` has the
    schema's order for the children of others, without which two different additions at one place
    conflict. `adapt` is called with each copy and its original, to renumber the ids in it.
    """

    def __init__(
        self,
        three_way: ThreeWay,
        markup: Markup,
        mergers: Mapping[str, Merger] | None = None,
        orders: Mapping[str, Order] | None = None,
        adapt: Callable[[Element, Node], None] = lambda copy, original: None,
    ) -> None:
        self.three_way = three_way
        self.markup = markup | RECORDS_OF_SAVING
        self.base = Version(three_way.base, self.markup)
        self.source = Version(three_way.source, self.markup)
        self.target = Version(three_way.target, self.markup)
        self.mergers = dict(mergers or {})
        self.orders = dict(orders or {})
        self.parts = PartMerger(three_way, (self.base, self.source, self.target), self.merge)
        self._adapt = adapt

    def merge(self, base: Node, source: Node, target: Node) -> None:
        """Make in the target's element the changes that the source made to the base's."""
        if mean_the_same(base, source):
            return
        self.three_way.target.changed(target.source.part)
        try:
            self.mergers.get(source.name, self.merge_unclaimed)(base, source, target)
        except NoCounterpart as error:
            self.conflict(base, source, target, error.message)

    def merge_unclaimed(self, base: Node, source: Node, target: Node) -> None:
        """Merge in general terms all that has not been claimed from the three nodes."""
        if mean_the_same(source, target):
            return
        is_one_value = source.name in _INDIVISIBLE and "uri" not in source.attributes
        if is_one_value and not mean_the_same(base, target):
            self.conflict(base, source, target)
            return
        self.merge_attributes(base, source, target)
        if source.text not in (base.text, target.text):
            self._merge_text(base, source, target)
        self.merge_children(target, base.children, source.children, target.children)

    def merge_attributes(self, base: Node, source: Node, target: Node) -> None:
        """Merge an element's own attributes, and the parts that they lead to."""
        nodes = (base, source, target)
        for name in base.attributes | source.attributes:
            was, wanted, present = (each.attributes.get(name) for each in nodes)
            old, new, own = (each.relationships.get(name) for each in nodes)
            if old or new or own:
                if self.parts.must_be_repointed(old, new, own, _address(base, source)):
                    self._copy_attribute(name, source, target)
            elif wanted not in (was, present):
                if present == was:
                    self._copy_attribute(name, source, target)
                else:
                    in_source, in_target = (_attribute_phrase(x, name) for x in (source, target))
                    self.three_way.conflict(_address(base, source), in_source, in_target)

    def merge_children(
        self, parent: Node, base: Sequence[Node], source: Sequence[Node], target: Sequence[Node]
    ) -> None:
        """Merge some of an element's children. `parent` is that element in the target."""
        self.three_way.target.changed(parent.source.part)
        order = self.orders.get(parent.name, ())
        slots = merged_children(parent, (base, source, target), order)
        previous = target[0].element.getprevious() if target else None
        for slot in slots:
            if slot.doubt:
                self._report_doubt(slot, slot.doubt)
            if (element := self._merge_slot(slot, parent, previous)) is not None:
                previous = element
        for in_source, in_target in rival_additions(slots, order):
            self.conflict(None, in_source, in_target)

    def copy(self, source: Node, target_part: str) -> Element:
        """Return a copy of the source's element, fit to be put into the target's part."""
        copy = self.three_way.carrier.element(source.element, source.source.part, target_part)
        self._adapt(copy, source)
        return copy

    def remove(self, target: Node) -> None:
        """Take an element out of the target, along with the parts that only it uses."""
        self.three_way.target.changed(target.source.part)
        self.three_way.carrier.release(target.element, target.source.part)
        remove(target.element)

    def conflict(
        self,
        base: Node | None,
        source: Node | None,
        target: Node | None,
        reason: str = BOTH_CHANGED,
    ) -> None:
        """Record a conflict over an element, with what each side has in the diff's words."""
        in_source, in_target = (
            phrases.describe(each) or each.name if each else None for each in (source, target)
        )
        self.three_way.conflict(_address(base, source, target), in_source, in_target, reason)

    def _merge_slot(
        self, slot: Slot[Node], parent: Node, previous: Element | None
    ) -> Element | None:
        """Merge one child, and return its element in the target if it has one afterwards."""
        base, source, target = slot.base, slot.source, slot.target
        if target and slot.must_be_placed:
            placing.insert_after(parent.element, previous, target.element)
        if source and target:
            self.merge(base or _emptied(source), source, target)
            return target.element
        if not base:
            if source:
                return self._insert(self.copy(source, parent.source.part), parent, previous)
            return target.element if target else None
        survivor = source or target
        if survivor is None or mean_the_same(base, survivor):
            if target:
                self.remove(target)
            return None
        if not self._only_groups(survivor):
            self.conflict(base, source, target, CHANGED_AND_DELETED)
            return target.element if target else None
        if target is None:
            empty = self._insert(_emptied(survivor).element, parent, previous)
            target = Node(empty, parent.source)
        self.merge(base, source or _emptied(base), target)
        return target.element

    def _insert(self, element: Element, parent: Node, previous: Element | None) -> Element:
        order = self.orders.get(parent.name, ())
        twins = placing.meaningless_twins(parent, element, order)
        is_listed = previous is not None and previous.tag == element.tag
        if is_listed or not placing.insert_in_order(parent.element, element, order):
            placing.insert_after(parent.element, previous, element)
        for each in twins:
            remove(each)
        return element

    def _only_groups(self, node: Node) -> bool:
        """Return whether an element's absence means the same as its being empty, as for `w:rPr`."""
        is_ignored = self.markup.ignored_if.get(node.name)
        return bool(is_ignored and not node.attributes and is_ignored(_emptied(node)))

    def _report_doubt(self, slot: Slot[Node], doubt: Doubt) -> None:
        reason = BOTH_MOVED if doubt is Doubt.BOTH_MOVED else NO_CERTAIN_PLACE
        if doubt is Doubt.SHARED_GAP:
            reason = "both added something here"
        self.conflict(slot.base, slot.source, slot.target, reason)

    def _merge_text(self, base: Node, source: Node, target: Node) -> None:
        if target.text != base.text:
            self.three_way.conflict(_address(base, source), source.text, target.text)
        elif len(source.element) or len(target.element):
            self.three_way.cannot_carry(_address(base, source), source.text)
        else:
            target.element.text = source.element.text
            if space := source.element.get(XML_SPACE):
                target.element.set(XML_SPACE, space)

    def _copy_attribute(self, name: str, source: Node, target: Node) -> None:
        carrier, parts = self.three_way.carrier, (source.source.part, target.source.part)
        if f"{source.name}@{name}" in self.markup.aliased:
            self.three_way.cannot_carry(source.address, _attribute_phrase(source, name))
            return
        if name in target.relationships:
            carrier.release(target.element, parts[1])
        if stored := _stored_name(source, name):
            value = source.element.get(stored, "")
            if ":" in name:
                carrier.declare_namespaces(*parts)
            is_id = name in source.relationships
            target.element.set(stored, carrier.relationship(value, *parts) if is_id else value)
        elif stored := _stored_name(target, name):
            del target.element.attrib[stored]


def _address(*nodes: Node | None) -> Address:
    """Return the address of the first of these nodes that is in its file."""
    present = [each for each in nodes if each]
    in_a_tree = (each for each in present if each.element.getparent() is not None)
    return next(in_a_tree, present[0]).address


def _emptied(node: Node) -> Node:
    """Return a node like this one with nothing in it, to stand for its absence."""
    return Node(node.element.makeelement(node.element.tag), node.source)


def _stored_name(node: Node, name: str) -> str | None:
    """Return the full name of an element's attribute, or None if the element lacks it."""
    is_strict = node.source.version.is_strict
    stored = (x for x in node.element.attrib if attribute_name(x, node.name, is_strict) == name)
    return next(stored, None)


def _attribute_phrase(node: Node, name: str) -> str | None:
    value = node.value(name)
    return (
        value and f"{phrases.label_of(node)} {phrases.attribute_phrase(node, name, value)}".strip()
    )
