"""Copies elements and parts from the source of a merge to its target, with all they refer to."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy

from lxml import etree

from functions.documents.compare.names import namespaces_for
from functions.documents.editing.copying import relationship_attributes, relationships_in_use
from functions.documents.errors import CannotEdit
from functions.documents.opc.compatibility import declare_like
from functions.documents.opc.media import MediaStore, is_media
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import Relationship, listing_of, path_from
from functions.documents.opc.xml import Element

# What these lead to has a place of its own in the file, so a reference to it never makes a copy.
_LINKED = {
    *("slide", "slideLayout", "slideMaster", "notesMaster", "handoutMaster"),
    *("worksheet", "chartsheet", "pivotCacheDefinition"),
}
_VML_RELATIONSHIP = f"{{{namespaces_for('o')[0]}}}relid"


class NoCounterpart(CannotEdit):
    """Something to copy refers to a slide, layout or sheet that the target does not have."""

    def __init__(self, relationship: Relationship) -> None:
        super().__init__(f"it refers to a {relationship.type} that the other version lacks")


class Carrier:
    """Copies from `source` into `target`. Any method may raise `NoCounterpart`."""

    def __init__(self, source: Package, target: Package) -> None:
        self.source, self._target = source, target
        self.counterparts: dict[str, str] = {}
        """The target's part for each of the source's. A merger adds the slides that it pairs."""
        self._ids: dict[tuple[str, str, str], str] = {}
        self._declared: set[tuple[str, str]] = set()
        self._released: dict[str, set[str]] = defaultdict(set)

    def element(self, element: Element, source_part: str, target_part: str) -> Element:
        """Return a copy of an element that is fit to be put into the target's part."""
        copy = deepcopy(element)
        copy.tail = None
        for each, name in list(_uses_of_relationships(self.source, copy)):
            each.set(name, self.relationship(each.get(name, ""), source_part, target_part))
        self.declare_namespaces(source_part, target_part)
        return copy

    def declare_namespaces(self, source_part: str, target_part: str) -> None:
        """Give the target's part the declarations on which the source's content may rely."""
        root = self._target.changed(target_part)
        if (source_part, target_part) not in self._declared:
            self._declared.add((source_part, target_part))
            declare_like(root, self.source.xml(source_part))

    def relationship(self, id: str, source_part: str, target_part: str) -> str:
        """Give the target's part a relationship like the source's, and return its id."""
        if (key := (id, source_part, target_part)) not in self._ids:
            listed = (each for each in self.source.relationships(source_part) if each.id == id)
            if (relationship := next(listed, None)) is None:
                return id
            self._ids[key] = self._related(relationship, source_part, target_part)
        return self._ids[key]

    def part(self, part: str) -> str:
        """Copy a part with all that it owns, and return the copy's name."""
        source, target = self.source, self._target
        content, content_type = source.read(part), source.content_type(part)
        if content_type and is_media(content_type):
            return target.view(MediaStore).store(content, posixpath.splitext(part)[1], content_type)
        if part in target:
            copy = target.add(part, content, content_type)
        else:
            target.write(copy := part, content)
            if content_type:
                target.set_content_type(copy, content_type)
        self.counterparts[part] = copy
        self.copy_relationships(part, copy)
        return copy

    def copy_relationships(self, part: str, copy: str) -> None:
        """Give a copy of the source's part the same relationships, under the same ids."""
        if not (relationships := self.source.relationships(part)):
            return
        paths = [each.is_external or path_from(copy, self._led_to(each)) for each in relationships]
        self._target.write(listing_of(copy), self.source.read(listing_of(part)))
        entries = self._target.changed(listing_of(copy)).iterfind("{*}*")
        for entry, path in zip(entries, paths, strict=True):
            if isinstance(path, str):
                entry.set("Target", path)

    def release(self, element: Element, target_part: str) -> None:
        """Note that an element of the target is removed or altered, and may leave parts unused."""
        uses = _uses_of_relationships(self._target, element)
        self.release_ids((each.get(name, "") for each, name in uses), target_part)

    def release_ids(self, ids: Iterable[str], target_part: str) -> None:
        """Note that these relationships of the target may go, unless an element uses them."""
        self._released[target_part].update(ids)

    def drop_unused(self) -> None:
        """Remove the released relationships that nothing uses any more, with their parts."""
        target, unused = self._target, {}
        for part, released in self._released.items():
            if released and part in target:
                used = {x.get(name) for x, name in _uses_of_relationships(target, target.xml(part))}
                listed = {each.id for each in target.relationships(part)}
                if ids := (released & listed) - relationships_in_use(target, part) - used:
                    unused[part] = ids
        if unused:
            target.unrelate_all(unused)
        self._released.clear()

    def _related(self, relationship: Relationship, source_part: str, target_part: str) -> str:
        if relationship.is_external:
            return self._target.link(target_part, [relationship.target], relationship.uri)[0]
        is_new = relationship.target not in self.counterparts
        part = self._led_to(relationship)
        for each in self._target.relationships(target_part):
            if (each.uri, each.target, each.is_external) == (relationship.uri, part, False):
                return each.id
        if is_new and relationship.type == "diagramData" and part in self._target:
            # SmartArt's data name their drawing by an id of the owner's.
            for link in self._target.changed(part).iter("{*}dataModelExt"):
                id = link.get("relId", "")
                link.set("relId", self.relationship(id, source_part, target_part))
        return self._target.relate(target_part, relationship.uri, part)

    def _led_to(self, relationship: Relationship) -> str:
        """Return the target's part for the one that a relationship of the source leads to."""
        if (known := self.counterparts.get(relationship.target)) and known in self._target:
            return known
        if relationship.target not in self.source:
            return "NULL"  # As Office writes it. The old name may be that of another part here.
        if relationship.type in _LINKED:
            raise NoCounterpart(relationship)
        return self.part(relationship.target)


def _uses_of_relationships(package: Package, root: Element) -> Iterator[tuple[Element, str]]:
    yield from relationship_attributes(package, root.iter(etree.Element))
    in_vml = (each for each in root.iter(etree.Element) if each.get(_VML_RELATIONSHIP))
    yield from ((each, _VML_RELATIONSHIP) for each in in_vml)
