"""One version of a story, and the keys by which its content is recognised in the other."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Mapping

from functions.documents.opc.package import Package
from functions.documents.opc.relationships import Relationship
from functions.documents.opc.xml import XML_SPACE, Element, namespace_of, tag_of, word_attribute

# Word changes these at will when it saves.
_VOLATILE_ATTRIBUTES = {
    *("rsidR", "rsidRPr", "rsidRDefault", "rsidP", "rsidDel", "rsidSect", "rsidTr"),
    *("paraId", "textId", "anchorId", "editId", "gfxdata", "spid", "history", "ObjectID"),
    *("ShapeID", "relId"),
}
_VOLATILE_ELEMENTS = {"proofErr", "lastRenderedPageBreak", "shapetype", ""}
_NUMBERED_AT_WILL = {"docPr", "shape", "ins", "del", "bookmarkStart", "bookmarkEnd"}
_RANGES = (
    *("bookmark", "perm", "moveFromRange", "moveToRange", "customXmlInsRange"),
    *("customXmlDelRange", "customXmlMoveFromRange", "customXmlMoveToRange"),
)
_COMMENT_ANCHORS = ("commentRangeStart", "commentRangeEnd", "commentReference")
ANCHORS = frozenset({*(x + end for x in _RANGES for end in ("Start", "End")), *_COMMENT_ANCHORS})
"""The elements that mark a place in the text, and are no content."""

RangeName = tuple[Hashable, ...]


class Version:
    """A story as it is in one of the two files."""

    def __init__(self, package: Package, part: str, comments: Mapping[str, int]) -> None:
        self.comments = comments
        """A number for each comment, by its id. Its other version has the same number."""
        self.package = package
        self.part = part
        self.root = package.xml(part)
        self.relationships = {each.id: each for each in package.relationships(part)}
        self._relationship_prefix = package.relationship_attribute("")
        self._digests: dict[str, Hashable] = {}
        anchors = list(self.root.iter([f"{{{namespace_of(self.root)}}}{x}" for x in ANCHORS]))
        names = self._name_ranges(anchors)
        self._range_names = {each: names[_range_key(each)] for each in anchors}
        self.anchor_keys = {self.anchor_key(each) for each in anchors}
        self.range_ids = {name: id for (_, id), name in names.items()}
        """The `w:id` of each bookmark, comment and other range in the story, by its name."""

    def range_name(self, anchor: Element) -> RangeName:
        """Return what the range of an anchor goes by in both versions. Its id may differ."""
        return self._range_names.get(anchor) or _range_key(anchor)

    def anchor_key(self, anchor: Element) -> Hashable:
        """Return a value that is equal for an anchor and its other version."""
        return tag_of(anchor), self.range_name(anchor)

    def key_of(self, element: Element) -> Hashable:
        """Return a value that is equal for two objects that differ at most in text boxes' text."""
        name = tag_of(element)
        attributes = sorted(
            (key, self.target(value) if key.startswith(self._relationship_prefix) else value)
            for key, value in element.items()
            if key != XML_SPACE and not _is_volatile(name, key.rpartition("}")[2])
        )
        children = () if name == "txbxContent" else element
        inside = (self.key_of(each) for each in children if not self._is_cache(each))
        text = element.text if not len(element) and name != "txbxContent" else None
        return str(element.tag), text or "", tuple(attributes), tuple(inside)

    def is_cursor(self, element: Element) -> bool:
        """Return whether an element is of the bookmark in which Word remembers the last edit."""
        return "_GoBack" in self._range_names.get(element, ())

    def _is_cache(self, element: Element) -> bool:
        return tag_of(element) in _VOLATILE_ELEMENTS or self.is_cursor(element)

    def target(self, id: str) -> Hashable:
        """Return a value that is equal for two relationships if they lead to the same thing."""
        found = self.relationships.get(id)
        return id if found is None else self._target(found)

    def _target(self, relationship: Relationship) -> Hashable:
        part = relationship.target
        if relationship.is_external or part not in self.package:
            return relationship.type, part
        if part not in self._digests:
            self._digests[part] = part  # Relationships may lead in a circle.
            owned = frozenset(map(self._target, self.package.relationships(part)))
            self._digests[part] = (relationship.type, self._digest(part), owned)
        return self._digests[part]

    def _digest(self, part: str) -> bytes:
        if not part.endswith(".xml"):
            return hashlib.sha256(self.package.read(part)).digest()
        return hashlib.sha256(repr(_plain_key(self.package.xml(part))).encode()).digest()

    def _name_ranges(self, anchors: list[Element]) -> dict[tuple[str, str], RangeName]:
        names: dict[tuple[str, str], RangeName] = {}
        seen: Counter[RangeName] = Counter()
        for start in anchors:
            if (key := _range_key(start)) not in names:
                name = self._describe(start, *key)
                seen[name] += 1
                names[key] = (*name, seen[name])
        return names

    def _describe(self, start: Element, kind: str, id: str) -> RangeName:
        if kind == "comment":
            return kind, self.comments.get(id, id)
        if name := word_attribute(start, "name"):
            return kind, name
        return kind, *(word_attribute(start, each) for each in ("author", "date", "ed", "edGrp"))


def have_same_attributes(old: Element, new: Element) -> bool:
    """Return whether two paragraphs or the like agree in attributes, which cannot be tracked."""
    differing = set(old.items()).symmetric_difference(new.items())
    return all(name.rpartition("}")[2] in _VOLATILE_ATTRIBUTES for name, _ in differing)


def _range_key(anchor: Element) -> tuple[str, str]:
    name = tag_of(anchor)
    kind = "comment" if name in _COMMENT_ANCHORS else name.removesuffix("Start").removesuffix("End")
    return kind, word_attribute(anchor, "id") or ""


def _is_volatile(element: str, attribute: str) -> bool:
    return attribute in _VOLATILE_ATTRIBUTES or (attribute == "id" and element in _NUMBERED_AT_WILL)


def _plain_key(root: Element) -> list[object]:
    return [
        (each.tag, each.text, len(each), sorted(x for x in each.items() if x[0] != "relId"))
        for each in root.iter("{*}*")
    ]
