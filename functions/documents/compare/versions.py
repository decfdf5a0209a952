"""One of the two files of a comparison, and the trees that its nodes come from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from functions.documents.addresses import Address, address_of_part
from functions.documents.compare.markup import Markup
from functions.documents.compare.names import namespaces_for
from functions.documents.compare.nodes import Node
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.story import Story
from functions.documents.stories import part_addresses

PART = "part"
"""The table of aliases for parts that are linked to, such as slides, rather than owned."""


class Version:
    """One of the two files being compared."""

    def __init__(self, package: Package, markup: Markup) -> None:
        self.package = package
        self.markup = markup
        self.is_strict = package.is_strict
        self.addresses = part_addresses(package)
        """The address of each part. The comparison adds those of the parts that are no stories."""
        self.aliases: dict[str, dict[str, str]] = defaultdict(dict)
        """Names for arbitrary ids, by table. What is paired has the same name in both versions."""
        self.unaliased: set[str] = set()
        """The parts whose ids have nothing to do with those that the aliases name."""
        self.stories: Mapping[Element, Story] = {}
        """The stories that give addresses in place of the package's own, by their roots."""
        self.unpaired: set[str] = set()
        """The aliases of what only this version has, and has been reported as come or gone."""
        self.accounted_for: set[str] = set()
        """The parts that have been compared, or reported along with what refers to them."""

    def root(self, part: str, element: Element | None = None) -> Node:
        """Return a fresh node for a part's root, or for other XML that was parsed from the part."""
        element = self.package.xml(part) if element is None else element
        return Node(element, Source(self, part, element))

    def address_of(self, part: str) -> Address:
        return self.addresses.get(part) or address_of_part(part)

    def is_owned(self, relationship: Relationship) -> bool:
        """Return whether a relationship leads to content of its owner's, such as a picture."""
        target = relationship.target
        if relationship.is_external or target not in self.package:
            return False
        return target not in self.aliases[PART]

    def meaning_of(self, relationship: Relationship) -> str:
        """Return what a relationship leads to, in words that do not depend on parts' names."""
        if relationship.is_external:
            return relationship.target
        if self.is_owned(relationship):
            return relationship.type
        return self.aliases[PART].get(relationship.target, f"missing part {relationship.target}")

    def owned_by(self, part: str) -> set[str]:
        """Return a part with all the parts that it owns, directly or not."""
        found, pending = {part}, [part]
        while pending:
            listed = self.package.relationships(pending.pop())
            new = {each.target for each in listed if self.is_owned(each)} - found
            found |= new
            pending += new
        return found


class Source:
    """The tree that some nodes come from."""

    def __init__(self, version: Version, part: str, root: Element) -> None:
        self.version = version
        self.part = part
        self._root = root

    @cached_property
    def story(self) -> Story:
        own = Story(self.version.package, self.part, self.version.address_of(self.part))
        return self.version.stories.get(self._root, own)

    @cached_property
    def relationships(self) -> dict[str, Relationship]:
        return {each.id: each for each in self.version.package.relationships(self.part)}

    @cached_property
    def references(self) -> dict[Element, list[str]]:
        """The relationship ids that each element holds, for the elements that hold any."""
        prefixes = {prefix: namespaces_for(prefix)[0] for prefix in ("r", "o")}
        prefixes["r"] = self.version.package.relationship_namespace
        found = defaultdict(list)
        for id in self._root.xpath("//@r:* | //@o:relid", namespaces=prefixes):
            found[id.getparent()].append(str(id))
        return found

    @cached_property
    def context_dependent(self) -> set[Element]:
        """The elements whose XML holds an id that can mean something else in the other file."""
        elements = [*self.references, *self.alias_holders()]
        return {each for element in elements for each in (element, *element.iterancestors())}

    def alias_holders(self) -> list[Element]:
        """Return the elements that can hold an id which has an alias."""
        names = {each.partition("@")[0].partition(":")[2] for each in self.version.markup.aliased}
        return list(self._root.iter([f"{{*}}{name}" for name in names])) if names else []

    def address_of(self, element: Element) -> Address:
        """Return the address of an element. One that is in no story's own tree has its part's."""
        if self.version.package.is_parsed(self.part, self._root):
            return self.story.address_of(element)
        return self.version.address_of(self.part)
