"""Brings what deleted content needs from the old file: its pictures, links, charts and anchors."""

from functools import cached_property

from functions.documents.editing.copying import relationship_attributes
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import Relationship, listing_of, path_from
from functions.documents.opc.xml import Element, tag_of, word_attribute
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.redlining.marks import Marks
from functions.documents.word.redlining.versions import ANCHORS, RangeName, Version

_SHARED = ("image", "hdphoto", "header", "footer")
_PARAGRAPH_IDS = ("paraId", "textId")


class Carrier:
    """Makes elements of the old version of a story fit for the new one."""

    def __init__(self, old: Version, new: Version, marks: Marks) -> None:
        self._old, self._new = old, new
        self._marks = marks
        self._ids: dict[str, str] = {}
        self._range_ids: dict[RangeName, str] = {}
        self.brought: dict[Element, None] = {}
        """Every element that has been brought, in order."""
        self.comment_anchors: list[tuple[Element, str]] = []
        """Each anchor of a comment that has been brought, with the comment's old id."""
        self.whole_objects: set[str] = set()
        """The types of the relationships whose parts have been copied."""

    @cached_property
    def changed_relationships(self) -> set[bytes]:
        """The ids that both versions have, but for different things."""
        old, new = self._old.relationships, self._new.relationships
        ids = (x for x in old if x in new and old[x].type not in _STORIES_AND_DEFINITIONS)
        return {id.encode() for id in ids if not self._is_same(old[id], new[id])}

    def bring(self, element: Element) -> None:
        """Make an element of the old version, and all inside it, refer to the new file's parts."""
        self._bring([each for each in element.iter("{*}*") if each not in self.brought])

    def bring_shell(self, element: Element) -> None:
        """Like `bring`, for only a table, row, cell or control itself, and its properties."""
        self._bring([element, *(x for each in filter(is_properties, element) for x in each.iter())])

    def _bring(self, elements: list[Element]) -> None:
        elements = [each for each in elements if each not in self.brought]
        self.brought.update(dict.fromkeys(elements))
        for element, name in list(relationship_attributes(self._old.package, elements)):
            element.set(name, self._relationship(element.get(name, "")))
        for element in elements:
            for name in [x for x in element.attrib if x.endswith(_PARAGRAPH_IDS)]:
                del element.attrib[name]
            if tag_of(element) in ANCHORS:
                self._renumber(element)

    def _renumber(self, anchor: Element) -> None:
        name = self._old.range_name(anchor)
        if name in self._new.range_ids:
            anchor.set(self._marks.name("id"), self._new.range_ids[name])
            return
        if name not in self._range_ids:
            self._range_ids[name] = self._marks.new_id()
        if tag_of(anchor).startswith("comment"):
            self.comment_anchors.append((anchor, word_attribute(anchor, "id") or ""))
        anchor.set(self._marks.name("id"), self._range_ids[name])

    def _relationship(self, id: str) -> str:
        """Return the new story's id for one of the old story's relationships."""
        if id not in self._old.relationships:
            return id
        if id not in self._ids:
            self._ids[id] = self._existing(id) or self._added(self._old.relationships[id])
        return self._ids[id]

    def _existing(self, id: str) -> str | None:
        old = self._old.relationships[id]
        if not old.is_external and old.type not in _SHARED:
            return None
        if (same := self._new.relationships.get(id)) and self._is_same(old, same):
            return id
        return self._ids_by_target.get(self._old.target(id))

    @cached_property
    def _ids_by_target(self) -> dict[object, str]:
        shared = (x for x in self._new.relationships.values() if x.is_external or x.type in _SHARED)
        return {self._new.target(each.id): each.id for each in shared}

    def _added(self, old: Relationship) -> str:
        package, owner = self._new.package, self._new.part
        if old.is_external or old.target not in self._old.package:
            return package.link(owner, [old.target], old.uri)[0]
        part = import_part(self._old.package, old.target, package)
        self.whole_objects.add(old.type)
        if old.type == "diagramData":  # SmartArt's data name their drawing by an id of the story's.
            for link in package.changed(part).iter("{*}dataModelExt"):
                link.set("relId", self._relationship(link.get("relId", "")))
        return package.relate(owner, old.uri, part)

    def _is_same(self, old: Relationship, new: Relationship) -> bool:
        source, package = self._old.package, self._new.package
        if old == new and (old.is_external or _has_same_parts(source, package, old.target)):
            return True
        return self._old.target(old.id) == self._new.target(new.id)


_STORIES_AND_DEFINITIONS = {
    *("header", "footer", "footnotes", "endnotes", "comments", "styles", "stylesWithEffects"),
    *("numbering", "settings", "webSettings", "fontTable", "theme", "customXml"),
    "glossaryDocument",
}


def import_part(source: Package, part: str, package: Package) -> str:
    """Copy a part of another file, with all that it leads to, and return the copy's name."""
    copies: dict[str, str] = {}
    for each in sorted({part, *source.reachable_from(part)}):
        copies[each] = package.add(each, source.read(each), source.content_type(each))
    for each, copy in copies.items():
        if source.relationships(each):
            package.write(listing_of(copy), source.read(listing_of(each)))
            targets = {x.id: copies.get(x.target) for x in source.relationships(each)}
            for entry in package.changed(listing_of(copy)):
                if target := targets.get(entry.get("Id", "")):
                    entry.set("Target", path_from(copy, target))
    return copies[part]


def _has_same_parts(old: Package, new: Package, part: str) -> bool:
    return all(
        old.has_same_part(each, new) and old.relationships(each) == new.relationships(each)
        for each in (part, *old.reachable_from(part))
    )
