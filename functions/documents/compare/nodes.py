"""A file's XML without the differences that mean nothing, for comparers to claim piece by piece."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from lxml import etree

from functions.documents.addresses import Address
from functions.documents.compare.names import attribute_name, element_name
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import Element

if TYPE_CHECKING:
    from functions.documents.compare.versions import Source

_BOOLEANS = {"true": "1", "false": "0", "on": "1", "off": "0"}
_OTHER_RELATIONSHIP_ATTRIBUTES = ("o:relid",)


class Node:
    """An element as the diff sees it. `element` is the original, which is never altered.

    A comparer claims what it explains by taking it out of the node. Whatever is left in a pair of
    nodes afterwards is compared in general terms, so that nothing can be overlooked.
    """

    def __init__(self, element: Element, source: Source) -> None:
        self.element = element
        self.source = source
        self.name = element_name(str(element.tag), source.version.is_strict)
        self.relationships: dict[str, Relationship] = {}
        """The relationship that each attribute refers to, for those that refer to one."""
        self.attributes = self._read_attributes() if element.attrib else {}
        self.text = self._read_text()
        self._children: list[Node] | None = None
        self._digest: Hashable = None
        self._is_extended = False

    @property
    def children(self) -> list[Node]:
        if self._children is None:
            nodes = (Node(each, self.source) for each in self.element.iterchildren("{*}*"))
            self._children = [each for each in nodes if not each._is_ignored()]
        return self._children

    @property
    def address(self) -> Address:
        return self.source.address_of(self.element)

    @property
    def is_empty(self) -> bool:
        return not (self.attributes or self.has_content)

    @property
    def has_content(self) -> bool:
        """Whether it holds text or other nodes."""
        return bool(self.text or self.children)

    @property
    def digest(self) -> Hashable:
        """A value that is equal for nodes that mean the same, apart from the parts that they own.

        It is the whole content and not a hash, since code could forge a short hash.
        """
        if self._digest is None:
            children = tuple(each.digest for each in self.children)
            self._digest = (self.name, frozenset(self.attributes.items()), self.text, children)
        return self._digest

    @property
    def is_context_dependent(self) -> bool:
        """Whether the node can differ from one that has the same XML."""
        return self._is_extended or self.element in self.source.context_dependent

    @cached_property
    def xml(self) -> bytes:
        """The original element's XML, which is much quicker to make than the digest."""
        return etree.tostring(self.element, with_tail=False)

    def value(self, attribute: str = "val") -> str | None:
        """Return an attribute's value, or its default."""
        default = self.source.version.markup.defaults.get(f"{self.name}@{attribute}")
        return self.attributes.get(attribute, default)

    def find(self, *path: str) -> Node | None:
        """Return the first node that is reached through children of these names."""
        node: Node | None = self
        for name in path:
            node = node and next((each for each in node.children if each.name == name), None)
        return node

    def descendants(self, *names: str) -> Iterator[Node]:
        """Yield this node and those inside it that have one of these names, or all of them."""
        if not names or self.name in names:
            yield self
        for child in self.children:
            yield from child.descendants(*names)

    def claim(self, *names: str) -> list[Node]:
        """Take out and return the children that have these names, or all the children."""
        claimed = [each for each in self.children if not names or each.name in names]
        self._children = [each for each in self.children if names and each.name not in names]
        self._digest = None
        return claimed

    def claim_one(self, name: str) -> Node | None:
        """Take out and return the first child that has this name. A second one stays."""
        if child := self.find(name):
            self.claim_child(child)
        return child

    def claim_child(self, child: Node) -> None:
        """Take out this child, if it is one."""
        self._children = [each for each in self.children if each is not child]
        self._digest = None

    def claim_at(self, *path: str) -> Node | None:
        """Take out and return what `find` returns, along with any parents that it leaves empty."""
        child = self.find(path[0])
        if child is None or len(path) == 1:
            return self.claim_one(path[0])
        found = child.claim_at(*path[1:])
        if child.is_empty:
            self.claim_child(child)
        self._digest = None
        return found

    def claim_all_but(self, *names: str) -> list[Node]:
        """Take out and return the children that have none of these names."""
        kept = self.claim(*names)
        claimed, self._children = self.children, kept
        return claimed

    def claim_attribute(self, name: str) -> str | None:
        """Take out an attribute, and return its value or its default."""
        value = self.value(name)
        self.attributes.pop(name, None)
        self._digest = None
        return value

    def claim_text(self) -> str:
        """Take out and return the element's own text."""
        text, self.text, self._digest = self.text, "", None
        return text

    def extend_attribute(self, name: str, text: str) -> None:
        """Append to an attribute what a later element says of this one, such as a field's code."""
        self.attributes[name] = self.attributes.get(name, "") + text
        self._digest, self._is_extended = None, True

    def copy(self) -> Node:
        """Return a node for the same element, from which nothing has been claimed."""
        return Node(self.element, self.source)

    def _is_ignored(self) -> bool:
        markup = self.source.version.markup
        test = markup.ignored_if.get(self.name)
        return self.name in markup.ignored or bool(test and test(self))

    def _read_text(self) -> str:
        """Return the text directly in the element. White space between elements is no text."""
        text = self.element.text or ""
        if len(self.element):
            return (text + "".join(each.tail or "" for each in self.element)).strip()
        return "" if text.isspace() and text.startswith("\n") and self.name[-2:] != ":t" else text

    def _read_attributes(self) -> dict[str, str]:
        version = self.source.version
        markup, attributes = version.markup, {}
        for full_name, value in self.element.items():
            name = attribute_name(full_name, self.name, version.is_strict)
            key = f"{self.name}@{name}"
            if key in markup.ignored or f"@{name}" in markup.ignored:
                continue
            if name.startswith("r:") or name in _OTHER_RELATIONSHIP_ATTRIBUTES:
                value = self._follow(name, value)
            elif key in markup.aliased and self.source.part not in version.unaliased:
                value = version.aliases[markup.aliased[key]].get(value, f"missing {value}")
            elif value in _BOOLEANS and markup.free_text.isdisjoint([key, f"@{name}"]):
                value = _BOOLEANS[value]
            if value != markup.defaults.get(key):
                attributes[name] = value
        return attributes

    def _follow(self, attribute: str, id: str) -> str:
        """Return what a relationship id refers to, and remember the relationship."""
        if (relationship := self.source.relationships.get(id)) is None:
            return id and f"missing relationship {id}"
        self.relationships[attribute] = relationship
        return self.source.version.meaning_of(relationship)


def quick_key(node: Node) -> Hashable:
    """Return a key for `align` that is cheap, and equal only for nodes that mean the same."""
    return node.digest if node.is_context_dependent else node.xml


def are_same(old: Node, new: Node) -> bool:
    """Return whether two nodes certainly mean the same, along with any parts that they own."""
    if old.is_context_dependent or new.is_context_dependent:
        return False
    return old.xml == new.xml
