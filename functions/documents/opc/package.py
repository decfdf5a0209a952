"""An Office file as a zip of parts. A part that is not written keeps its bytes."""

import itertools
import posixpath
import struct
import zlib
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from typing import Any
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from functions.documents.files import Edited, File, UnreadableFile, content_of, edited
from functions.documents.formats import SUFFIXES, Kind, kind_by_name, what_it_is
from ontology.errors import LimitExceeded

Element = Any

_LARGEST_MB = 1024
_MOST_PARTS = 20_000
_BY_ROOT: dict[str, Kind] = {"document": "document", "presentation": "deck", "workbook": "workbook"}
CONTENT_TYPES = "[Content_Types].xml"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NO_RELATIONS = (
    b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
)
_EXTERNAL = "(external)"
# A file and its edited copy, or two from one template, list nearly all the same relations.
_known_listings: dict[object, list[tuple[str, str, str]]] = {}
_MOST_REMEMBERED, _LARGEST_REMEMBERED = 1000, 16_000


@dataclass(frozen=True)
class Relation:
    id: str
    type: str
    """The last word of it, which Strict files share."""
    target: str


class Package:
    def __init__(self, file: File) -> None:
        self.data, given = content_of(file)
        self.label = repr(given) if given else "The file"
        self._zip = self._opened()
        self._members = {each.filename.lower(): each for each in self._zip.infolist()}
        self._written: dict[str, bytes] = {}
        self._trees: dict[str, Element] = {}
        self._dirty: set[str] = set()
        self._relations: dict[str, list[Relation]] = {}
        self.main, self.kind = self._main_part()
        self.filename = given or f"edited{SUFFIXES[self.kind][0]}"
        if (claimed := kind_by_name(given)) not in (None, self.kind):
            raise UnreadableFile(
                f"{self.label} is misnamed: it is a {self.kind}, not a {claimed}. Give it the "
                f"suffix {SUFFIXES[self.kind][0]}."
            )

    @property
    def names(self) -> list[str]:
        return [each.filename for each in self._members.values() if not each.is_dir()]

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def fingerprint(self, name: str) -> tuple[int, int] | None:
        """Of the part as it was opened, without unpacking it."""
        member = self._members.get(name.lower())
        return (member.CRC, member.file_size) if member else None

    def differing_from(self, other: "Package | None") -> list[str]:
        """The parts that the other lacks, or has with other bytes."""
        return [n for n in self.names if not other or self.fingerprint(n) != other.fingerprint(n)]

    def read(self, name: str) -> bytes:
        if (content := self._written.get(name.lower())) is not None:
            return content
        try:
            return self._zip.read(self._members[name.lower()])
        except (KeyError, BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError):
            raise self.damaged(f"its part {name} is missing or corrupt") from None

    def xml(self, name: str) -> Element:
        if name not in self._trees:
            self._trees[name] = self.parsed(self.read(name), name)
        return self._trees[name]

    def parsed(self, content: bytes, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
        try:
            root = etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            raise self.damaged(f"its part {name} is not valid XML ({error.msg})") from None
        if root.getroottree().docinfo.doctype:
            raise self.damaged(f"its part {name} declares XML entities, which Office never does")
        return root

    def changed(self, name: str) -> Element:
        """The part's XML, which will be saved as the caller leaves it."""
        self._dirty.add(name)
        self._relations.clear()
        return self.xml(name)

    def write(self, name: str, content: bytes) -> None:
        self._written[name.lower()] = content
        self._relations.clear()

    def add(self, like: str, content: bytes, content_type: str | None = None) -> str:
        """A new part, named like another. Without a content type, it gets that one's."""
        stem, suffix = posixpath.splitext(like)
        names = (f"{stem.rstrip('0123456789')}{number}{suffix}" for number in itertools.count(1))
        name = next(each for each in names if each not in self)
        self._create(name, content)
        types = self.changed(CONTENT_TYPES)
        own = (each.get("ContentType") for each in types if each.get("PartName") == f"/{like}")
        if content_type := content_type or next(own, None):
            entry = {"PartName": f"/{name}", "ContentType": content_type}
            etree.SubElement(types, qualified(types, "Override"), entry)
        return name

    def relate(self, owner: str, kind: str, target: str, id: str | None = None) -> str:
        """Returns the new relation's id."""
        if (listing := relations_part(owner)) not in self:
            self._create(listing, _NO_RELATIONS)
        root = self.changed(listing)
        taken = {each.get("Id") for each in root}
        id = id or next(f"rId{n}" for n in itertools.count(1) if f"rId{n}" not in taken)
        path = _path_from(owner, target)
        entry = {"Id": id, "Type": f"{self.relation_namespace}/{kind}", "Target": path}
        etree.SubElement(root, qualified(root, "Relationship"), entry)
        return id

    def copy_relations(self, source: str, owner: str, targets: dict[str, str | None]) -> None:
        """With the same ids, so that a copied part needs no change. None leaves one out."""
        if relations_part(source) in self:
            self._create(
                listing := relations_part(owner), etree.tostring(self.xml(relations_part(source)))
            )
            for each in list(root := self.changed(listing)):
                if (target := targets.get(each.get("Id"), "")) is None:
                    root.remove(each)
                elif target:
                    each.set("Target", _path_from(owner, target))

    @property
    def relation_namespace(self) -> str:
        types = (each.get("Type") for each in self.xml(relations_part("")))
        return str(
            next(each for each in types if each.endswith("/officeDocument")).rpartition("/")[0]
        )

    def current(self, name: str) -> bytes:
        """With the changes made so far."""
        return etree.tostring(self._trees[name]) if name in self._dirty else self.read(name)

    def _create(self, name: str, content: bytes) -> None:
        self._members[name.lower()] = ZipInfo(name)
        self._trees.pop(name, None)
        self.write(name, content)

    def release(self, owner: str, ids: Collection[str]) -> None:
        """Drop these relations, and then every part that only they led to."""
        before = self._reachable()
        for entry in [
            each for each in self.changed(relations_part(owner)) if each.get("Id") in ids
        ]:
            entry.getparent().remove(entry)
        gone = before - self._reachable()
        for name in (*gone, *map(relations_part, gone)):
            self._members.pop(name.lower(), None)
            self._dirty.discard(name)
        for entry in [x for x in self.changed(CONTENT_TYPES) if x.get("PartName", "")[1:] in gone]:
            entry.getparent().remove(entry)

    def _reachable(self) -> set[str]:
        found: set[str] = set()
        pending = [""]
        while pending:
            new = {each.target for each in self.relations(pending.pop())} - found
            found |= new
            pending += new
        return found

    def relations(self, part: str) -> list[Relation]:
        """To other parts, whether or not they exist."""
        if part in self._relations:
            return self._relations[part]
        found = []
        for id, kind, target in self._listed(part):
            if kind != _EXTERNAL:
                found.append(Relation(id, kind, target if target in self else unquote(target)))
        if relations_part(part) not in self._dirty:
            self._relations[part] = found
        return found

    def links(self, part: str) -> set[str]:
        """The addresses outside the file that it refers to."""
        return {target for _, kind, target in self._listed(part) if kind == _EXTERNAL}

    def _listed(self, part: str) -> Sequence[tuple[str, str, str]]:
        if (member := self._members.get((listing := relations_part(part)).lower())) is None:
            return ()
        is_changed = listing in self._dirty or listing.lower() in self._written
        if is_changed or member.file_size > _LARGEST_REMEMBERED:
            return _entries(self.xml(listing), part)
        key = part, member.CRC, member.file_size, member.compress_type, self._packed(member)
        if (entries := _known_listings.get(key)) is None:
            if len(_known_listings) >= _MOST_REMEMBERED:
                _known_listings.clear()
            entries = _known_listings[key] = _entries(self.xml(listing), part)
        return entries

    def related(self, part: str, *types: str) -> list[str]:
        found = (each.target for each in self.relations(part) if each.type in types)
        return [name for name in dict.fromkeys(found) if name in self]

    def target_of(self, part: str, element: Element) -> str | None:
        """The part that an element's `r:id` names."""
        ids = {value for name, value in element.attrib.items() if name.endswith("}id")}
        found = (each.target for each in self.relations(part) if each.id in ids)
        return next((name for name in found if name in self), None)

    def result(self, notes: list[str]) -> Edited:
        for name in self._dirty:
            options = {"xml_declaration": True, "encoding": "UTF-8", "standalone": True}
            self.write(name, etree.tostring(self._trees[name].getroottree(), **options))
        return edited(
            self.data, self._saved() if self._written else self.data, self.filename, notes
        )

    def damaged(self, how: str) -> UnreadableFile:
        return UnreadableFile(f"{self.label} is damaged: {how}. Get another copy of it.")

    def _saved(self) -> bytes:
        with ZipFile(buffer := BytesIO(), "w") as archive:
            for key, member in self._members.items():
                if key not in self._written:
                    self._copy_packed(member, archive, buffer)
                else:
                    content = self._written[key]
                    level = 1 if len(content) > 2**22 else 6
                    entry = ZipInfo(member.filename, member.date_time)
                    archive.writestr(entry, content, ZIP_DEFLATED, level)
        return buffer.getvalue()

    def _copy_packed(self, member: ZipInfo, archive: ZipFile, buffer: BytesIO) -> None:
        """zipfile would unpack it and pack it again."""
        entry = copy(member)
        entry.header_offset, entry.extra = buffer.tell(), b""
        entry.flag_bits &= ~0x08  # Its sizes go in the header, not after the data.
        buffer.write(entry.FileHeader() + self._packed(member))
        archive.filelist.append(entry)
        archive.start_dir = buffer.tell()

    def _packed(self, member: ZipInfo) -> bytes:
        start = member.header_offset + 30
        if not 30 <= start <= len(self.data):
            raise self.damaged(f"its part {member.filename} is missing or corrupt")
        start += sum(struct.unpack_from("<HH", self.data, start - 4))
        return self.data[start : start + member.compress_size]

    def _opened(self) -> ZipFile:
        try:
            archive = ZipFile(BytesIO(self.data)) if self.data.startswith(b"PK") else None
        except (BadZipFile, ValueError, NotImplementedError):
            raise self.damaged("it is truncated, so the end of its zip is missing") from None
        if archive is None:
            raise UnreadableFile(f"{self.label} {what_it_is(self.data)}.")
        members = archive.infolist()
        if len(members) > _MOST_PARTS or sum(x.file_size for x in members) > _LARGEST_MB * 2**20:
            raise LimitExceeded(
                f"{self.label} unpacks to over {_LARGEST_MB} MB or {_MOST_PARTS:,} parts. Split it."
            )
        return archive

    def _main_part(self) -> tuple[str, Kind]:
        for name in self.related("", "officeDocument"):
            if name.endswith(".bin"):
                raise UnreadableFile(f"{self.label} is a binary .xlsb. Save it as .xlsx.")
            if kind := _BY_ROOT.get(tag_of(self.xml(name))):
                return name, kind
        what = "an OpenDocument file" if "mimetype" in self else "a zip archive"
        raise UnreadableFile(f"{self.label} is {what}, not a .pptx, .xlsx or .docx.")


def _path_from(owner: str, target: str) -> str:
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{owner}"))


def _entries(listing: Element, part: str) -> list[tuple[str, str, str]]:
    """Each relation's id, type and target."""
    entries = []
    for each in (each for each in listing if each.get("Target")):
        kind, target = _EXTERNAL, each.get("Target")
        if each.get("TargetMode") != "External":
            kind = each.get("Type", "").rpartition("/")[2]
            target = posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target))
            target = target.lstrip("/")
        entries.append((each.get("Id"), kind, target))
    return entries


@lru_cache(maxsize=4096)
def relations_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def tag_of(element: Element) -> str:
    """Without its namespace, in which Strict files differ."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def qualified(like: Element, name: str) -> str:
    """A name in the namespace of this element."""
    return "".join(like.tag.rpartition("}")[:2]) + name
