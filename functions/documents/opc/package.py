"""An open Office file: its parts, their XML and their relationships."""

import itertools
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy, deepcopy
from typing import Any, TypeVar

from lxml import etree

from functions.documents.errors import UnreadableFile, damaged
from functions.documents.formats import SUFFIXES, Kind, kind_by_name, suffix_for
from functions.documents.opc.archive import (
    Archive,
    Part,
    Snapshot,
    WrittenPart,
    have_same_content,
)
from functions.documents.opc.content_types import CONTENT_TYPES, ContentTypes
from functions.documents.opc.relationships import (
    EMPTY_LISTING,
    ROOT,
    Relationship,
    listing_of,
    path_from,
    relationship_from,
    unescaped,
    unused_ids,
)
from functions.documents.opc.xml import (
    BadXml,
    Element,
    parse,
    qualified,
    remove,
    serialise,
    tag_of,
    with_appended,
)

View = TypeVar("View")

_KINDS_BY_ROOT: dict[str, Kind] = {
    "document": "document",
    "presentation": "deck",
    "workbook": "workbook",
}


class Package:
    """An Office file that can be read and edited. A part that is not written keeps its bytes.

    A part's content is its tree once `changed` has been called for it, and its bytes otherwise.
    Part names are compared without regard to case, as Office compares them.
    """

    def __init__(self, source: bytes | Snapshot, filename: str = "") -> None:
        self.label = repr(filename) if filename else "The file"
        """What to call the file at the start of a sentence."""
        if isinstance(source, bytes):
            source = Snapshot.of(Archive(source, self.label))
        self.archive = source.archive
        self._parts = dict(source.parts)
        self._is_edited = source.is_edited
        self._trees: dict[str, Element] = {}
        self._changed: set[str] = set()
        self._appended: dict[str, list[Element]] = {}
        self._unused_ids: dict[str, Iterator[str]] = {}
        self._relationships: dict[str, list[Relationship]] = {}
        self._unused_numbers: dict[tuple[str, str], Iterator[int]] = {}
        self._views: dict[object, Any] = {}
        self.main, self.kind = self._main_part()
        self.filename = filename or f"edited{self.suffix}"
        if (claimed := kind_by_name(filename)) not in (None, self.kind):
            raise UnreadableFile(
                f"{self.label} is misnamed: it is a {self.kind}, not a {claimed}. Give it the "
                f"suffix {self.suffix}."
            )

    @property
    def suffix(self) -> str:
        """The suffix that the file's name should have, such as ".xlsm" if it may hold macros."""
        with suppress(UnreadableFile):  # A damaged list of content types is for `check` to report.
            if (suffix := suffix_for(self.content_type(self.main))) in SUFFIXES[self.kind]:
                return str(suffix)
        return SUFFIXES[self.kind][0]

    # Reading parts

    @property
    def names(self) -> list[str]:
        """The name of every part, including the listings of relationships and content types."""
        return [each.name for each in self._parts.values() if not each.name.endswith("/")]

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        """Return a part's bytes, with the changes made so far."""
        return self._part(name).read()

    def size_of(self, name: str) -> int:
        """Return how many bytes a part has, without unpacking it."""
        return self._part(name).size

    def xml(self, name: str) -> Element:
        """Return a part's root element. To alter the tree, call `changed` as well."""
        if (key := name.lower()) not in self._trees:
            self._trees[key] = self.parsed(self.read(name), name)
        return self._trees[key]

    def parsed(self, content: bytes, name: str) -> Element:
        """Parse some of the XML of the part `name`. Raise `UnreadableFile` if it is malformed."""
        try:
            return parse(content)
        except BadXml as error:
            raise self.damaged(f"its part {name} {error}") from None

    def is_parsed(self, name: str, root: Element) -> bool:
        """Return whether `root` is the tree that `xml` gives for a part, without parsing it."""
        return self._trees.get(name.lower()) is root

    def content_type(self, name: str) -> str | None:
        """Return a part's content type, or None if the file gives it none."""
        return self.view(_content_types).of(name)

    def has_same_part(self, name: str, other: "Package", other_name: str | None = None) -> bool:
        """Return whether another file has this part with the same bytes, under either name."""
        other_name = other_name or name
        if name not in self or other_name not in other:
            return False
        return have_same_content(self._part(name), other._part(other_name))

    def differing_from(self, other: "Package | None") -> list[str]:
        """Return the parts that the other file lacks, or has with other bytes."""
        return [name for name in self.names if not other or not self.has_same_part(name, other)]

    def differs_from(self, other: "Package") -> bool:
        """Return whether this file may differ from another. No tree is serialised to find out."""
        return bool(self._changed) or self._parts != other._parts

    def copy(self) -> "Package":
        """Return the file as it is now, in a package that edits of this one leave alone."""
        other = copy(self)
        other._parts, other._changed = dict(self._parts), set(self._changed)
        other._trees = {name: deepcopy(root) for name, root in self._trees.items()}
        other._parts |= {key: self._part(key) for key in self._appended}
        other._is_edited = self._is_edited or bool(self._appended)
        other._appended, other._unused_ids = {}, {}
        other._relationships, other._unused_numbers, other._views = {}, {}, {}
        return other

    def view(self, build: Callable[["Package"], View]) -> View:
        """Return `build(self)`, which is made once and then remembered until `forget_views`."""
        if build not in self._views:
            self._views[build] = build(self)
        view: View = self._views[build]
        return view

    def forget_views(self, keeping: Collection[object] = ()) -> None:
        """Drop what `view` remembers, apart from the results of the builders in `keeping`."""
        kept = (*keeping, _content_types)  # That one is altered along with its part.
        self._views = {build: view for build, view in self._views.items() if build in kept}

    def damaged(self, how: str) -> UnreadableFile:
        """Return the error that says how this file is damaged."""
        return damaged(self.label, how)

    # Reading relationships

    def relationships(self, owner: str) -> list[Relationship]:
        """Return all of a part's relationships. A target that is a part may not exist."""
        if (listing := listing_of(owner).lower()) in self._relationships:
            return self._relationships[listing]
        entries = self.xml(listing_of(owner)).iterfind("{*}*") if listing in self else ()
        found = [self._resolved(relationship_from(each, owner)) for each in entries]
        if listing not in self._changed:
            self._relationships[listing] = found
        return found

    def related(self, owner: str, *types: str) -> list[str]:
        """Return the parts that `owner` refers to by relationships of these types."""
        listed = (each for each in self.relationships(owner) if each.type in types)
        targets = (each.target for each in listed if not each.is_external and each.target in self)
        return list(dict.fromkeys(targets))

    def relationship_ids(self, owner: str, parts: Collection[str]) -> list[str]:
        """Return the ids of the relationships by which `owner` refers to any of these parts."""
        return [each.id for each in self.relationships(owner) if each.target in parts]

    def target_of(self, owner: str, element: Element) -> str | None:
        """Return the part that an element's `r:id` refers to, if it exists."""
        return self.targets_of(owner, [element])[0]

    def targets_of(self, owner: str, elements: Iterable[Element]) -> list[str | None]:
        """Return the part that each element's `r:id` refers to, or None where there is none."""
        targets = {each.id: each.target for each in reversed(self._to_parts(owner))}
        attribute = self.relationship_attribute("id")
        return [targets.get(each.get(attribute, "")) for each in elements]

    def reachable_from(self, owner: str = ROOT) -> set[str]:
        """Return the parts that any chain of relationships leads to from `owner`."""
        found: set[str] = set()
        pending = [owner]
        while pending:
            new = {each.target for each in self._to_parts(pending.pop())} - found
            found |= new
            pending += new
        return found

    @property
    def relationship_namespace(self) -> str:
        """The namespace of this file's relationship types, and of attributes such as `r:id`."""
        main = next(each for each in self.relationships(ROOT) if each.type == "officeDocument")
        return main.uri.rpartition("/")[0]

    def relationship_attribute(self, name: str) -> str:
        """Return the full name that this file uses for an attribute such as `r:id`."""
        return f"{{{self.relationship_namespace}}}{name}"

    @property
    def is_strict(self) -> bool:
        """Whether the file is in the Strict form of Open XML, which has other namespaces."""
        return "purl.oclc.org" in self.relationship_namespace

    # Editing

    def changed(self, name: str) -> Element:
        """Return a part's root element, which will be saved as the caller leaves it."""
        root = self.xml(name)
        self._changed.add(key := name.lower())
        self._forget_entries(key)
        return root

    def write(self, name: str, content: bytes | Callable[[], bytes]) -> None:
        """Replace or make a part. A function is called only when the bytes are needed."""
        known = self._parts.get(name.lower())
        self._drop_tree(name)
        self._parts[name.lower()] = WrittenPart(known.name if known else name, content)
        self._is_edited = True

    def add(self, like: str, content: bytes, content_type: str | None = None) -> str:
        """Make a part that is named like another, and return its name.

        Without a `content_type`, it gets the other part's.
        """
        stem, suffix = posixpath.splitext(like)
        stem = stem.rstrip("0123456789")
        numbers = self._unused_numbers.setdefault((stem, suffix), itertools.count(1))
        names = (f"{stem}{number}{suffix}" for number in numbers)
        name = next(each for each in names if each not in self)
        self.write(name, content)
        if content_type := content_type or self.content_type(like):
            self.set_content_type(name, content_type)
        return name

    def set_content_type(self, name: str, content_type: str) -> None:
        """Give a part this content type."""
        if self.content_type(name) == content_type:
            return
        types = self.view(_content_types)
        if types.names(name):
            self.changed(CONTENT_TYPES)
        self._record_appended(CONTENT_TYPES, [types.declare(name, content_type)])

    def relate(self, owner: str, type: str, target: str) -> str:
        """Add a relationship to another part, and return its id.

        `type` is a word such as "image", or a URI.
        """
        return self.relate_all(owner, type, [target])[0]

    def relate_all(self, owner: str, type: str, targets: Iterable[str]) -> list[str]:
        """Add a relationship to each of these parts, and return their ids."""
        entries = [{"Target": path_from(owner, each)} for each in targets]
        return self._add_relationships(owner, type, entries)

    def link(self, owner: str, addresses: Iterable[str], type: str = "hyperlink") -> list[str]:
        """Add a relationship to each of these addresses outside the file, and return their ids."""
        entries = [{"Target": each, "TargetMode": "External"} for each in addresses]
        return self._add_relationships(owner, type, entries) if entries else []

    def copy_relationships(
        self, source: str, owner: str, targets: Mapping[str, str | None]
    ) -> None:
        """Give `owner` the relationships of `source`, under the same ids.

        `targets` maps an id to another part for it to lead to, or to None to leave it out.
        """
        if listing_of(source) not in self:
            return
        self.write(listing_of(owner), self.read(listing_of(source)))
        for entry in list(self.changed(listing_of(owner))):
            target = targets.get(entry.get("Id", ""), "")
            if target is None:
                remove(entry)
            elif target:
                entry.set("Target", path_from(owner, target))

    def unrelate(self, owner: str, ids: Collection[str]) -> None:
        """Remove these relationships, and then every part that only they led to."""
        self.unrelate_all({owner: ids})

    def unrelate_all(self, ids_by_owner: Mapping[str, Collection[str]]) -> None:
        """Like `unrelate` for several owners, but go through the file's parts only once."""
        before = self.reachable_from()
        for owner, ids in ids_by_owner.items():
            for entry in list(self.changed(listing_of(owner))):
                if entry.get("Id") in ids:
                    remove(entry)
        if gone := before - self.reachable_from():
            for name in (*gone, *map(listing_of, gone)):
                self._drop_tree(name)
                self._parts.pop(name.lower(), None)
                self.view(_content_types).undeclare(name)
            self.changed(CONTENT_TYPES)

    def snapshot(self) -> Snapshot:
        """Return the file as it is now. To alter a tree further, call `changed` again."""
        for key in (*self._changed, *self._appended):
            self._parts[key] = self._part(key)
            self._is_edited = True
        self._changed.clear()
        self._appended.clear()
        return Snapshot(self.archive, dict(self._parts), self._is_edited)

    def _add_relationships(self, owner: str, type: str, entries: list[dict[str, str]]) -> list[str]:
        if (listing := listing_of(owner)) not in self:
            self.write(listing, EMPTY_LISTING)
        root, key = self.xml(listing), listing.lower()
        unused = self._unused_ids.get(key) or unused_ids(root)
        if key not in self._changed:  # Or else whoever has its tree may add ids too.
            self._unused_ids[key] = unused
        uri = type if ":" in type else f"{self.relationship_namespace}/{type}"
        tag = qualified(root, "Relationship")
        added = [
            etree.SubElement(root, tag, {"Id": next(unused), "Type": uri, **each})
            for each in entries
        ]
        self._record_appended(listing, added)
        if (known := self._relationships.get(key)) is not None:
            new = (self._resolved(relationship_from(each, owner)) for each in added)
            self._relationships[key] = [*known, *new]
        return [each.get("Id", "") for each in added]

    def _record_appended(self, listing: str, entries: list[Element]) -> None:
        """Note new last entries, which a chain of edits saves without serialising all the rest."""
        if listing.lower() not in self._changed:
            self._appended.setdefault(listing.lower(), []).extend(entries)

    def _part(self, name: str) -> Part:
        if (part := self._parts.get(key := name.lower())) is None:
            raise self.damaged(f"its part {name} is missing or corrupt")
        if key in self._appended:
            content = with_appended(part.read(), self._trees[key], self._appended[key])
            return WrittenPart(part.name, content)
        return WrittenPart(part.name, serialise(self._trees[key])) if key in self._changed else part

    def _drop_tree(self, name: str) -> None:
        self._trees.pop(key := name.lower(), None)
        self._changed.discard(key)
        self._forget_entries(key)
        if key == CONTENT_TYPES.lower():
            self._views.pop(_content_types, None)

    def _forget_entries(self, key: str) -> None:
        """Drop what is known of a listing's entries, which may now change in any way."""
        for known in (self._relationships, self._unused_ids, self._appended):
            known.pop(key, None)

    def _resolved(self, relationship: Relationship) -> Relationship:
        """Return a relationship with its target spelled as the zip spells that part."""
        if relationship.is_external:
            return relationship
        if relationship.target not in self:
            relationship = unescaped(relationship)
        part = self._parts.get(relationship.target.lower())
        if part is None or part.name == relationship.target:
            return relationship
        return Relationship(relationship.id, relationship.uri, part.name, False)

    def _to_parts(self, owner: str) -> list[Relationship]:
        every = self.relationships(owner)
        return [each for each in every if not each.is_external and each.target in self]

    def _main_part(self) -> tuple[str, Kind]:
        for name in self.related(ROOT, "officeDocument"):
            if name.endswith(".bin"):
                raise UnreadableFile(f"{self.label} is a binary .xlsb. Save it as .xlsx.")
            if kind := _KINDS_BY_ROOT.get(tag_of(self.xml(name))):
                return name, kind
        what = "an OpenDocument file" if "mimetype" in self else "a zip archive"
        raise UnreadableFile(f"{self.label} is {what}, not a .pptx, .xlsx or .docx.")


def _content_types(package: Package) -> ContentTypes:
    return ContentTypes(package.xml(CONTENT_TYPES))
