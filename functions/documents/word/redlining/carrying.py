"""Brings what deleted content needs from the old file: its pictures, links, charts and anchors."""

from collections.abc import Iterable
from functools import cached_property

from functions.documents.editing.copying import relationship_attributes
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import Element, remove, tag_of, word_attribute
from functions.documents.paragraphs.runs import is_properties
from functions.documents.word.parts import have_same_parts, import_relationship
from functions.documents.word.redlining.marks import Marks
from functions.documents.word.redlining.versions import ANCHORS, RangeName, Version

_SHARED = ("image", "hdphoto", "header", "footer")
IN_THE_TEXT = {
    *("hyperlink", "image", "hdphoto", "video", "model3d", "chart", "chartEx", "oleObject"),
    *("package", "control", "diagramData", "diagramLayout", "diagramQuickStyle", "diagramColors"),
    "diagramDrawing",
}
"""The types of the relationships that come and go with the text, and so are tracked with it."""


class Carrier:
    """Makes elements of the old version of a story fit for the new one."""

    def __init__(self, old: Version, new: Version, marks: Marks) -> None:
        self._old, self._new = old, new
        self._marks = marks
        self._ids: dict[str, str] = {}
        self._range_ids: dict[RangeName, str] = {}
        self._imported_types: set[str] = set()
        self.brought: dict[Element, None] = {}
        """Every element that has been brought, in order."""
        self.comment_anchors: list[tuple[Element, str]] = []
        """Each anchor of a comment that has been brought, with the comment's old id."""

    @cached_property
    def changed_relationships(self) -> set[bytes]:
        """The ids that the text of both versions may use, but for different things."""
        old, new = self._old.relationships, self._new.relationships
        ids = (x for x in old if x in new and {old[x].type, new[x].type} & IN_THE_TEXT)
        return {id.encode() for id in ids if not self._is_same(old[id], new[id])}

    @property
    def replaced_types(self) -> set[str]:
        """The types of the parts that were brought, and of which the new version has a new one."""
        new = [x for x in self._new.relationships.values() if x.type in self._imported_types]
        old = [x for x in self._old.relationships.values() if x.type in self._imported_types]
        known = {self._old.target(each.id) for each in old}
        return {each.type for each in new if self._new.target(each.id) not in known}

    def bring(self, element: Element) -> None:
        """Make an element of the old version, and all inside it, refer to the new file's parts."""
        self._bring(element.iter("{*}*"))

    def bring_shell(self, element: Element) -> None:
        """Like `bring`, for only a table, row, cell or control itself, and its properties."""
        self._bring([element, *(x for each in filter(is_properties, element) for x in each.iter())])

    def _bring(self, given: Iterable[Element]) -> None:
        elements = [each for each in given if each not in self.brought]
        self.brought.update(dict.fromkeys(elements))
        for element, name in list(relationship_attributes(self._old.package, elements)):
            element.set(name, self._relationship(element.get(name, "")))
        for element in elements:
            if tag_of(element) in ANCHORS:
                self._renumber(element)

    def _renumber(self, anchor: Element) -> None:
        name = self._old.range_name(anchor)
        if self._old.anchor_key(anchor) in self._new.anchor_keys:
            remove(anchor)  # It is inside an object, and a range cannot be in two places.
            self._marks.may_fall_short |= not self._old.is_cursor(anchor)
            return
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
        source, new = self._old.package, self._new
        if not old.is_external and old.target in source:
            self._imported_types.add(old.type)
        return import_relationship(source, old, new.package, new.part, self._relationship)

    def _is_same(self, old: Relationship, new: Relationship) -> bool:
        source, package = self._old.package, self._new.package
        if old.type != new.type:
            return False
        if old == new and (old.is_external or have_same_parts(source, package, old.target)):
            return True
        return self._old.target(old.id) == self._new.target(new.id)
