"""Reads an Office file's zip, and writes one without repacking the parts that did not change."""

import struct
import zlib
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from functions.documents.errors import UnreadableFile, damaged
from functions.documents.formats import what_it_is
from ontology.errors import LimitExceeded

_LARGEST_MB = 1024
_MOST_PARTS = 20_000
_LOCAL_HEADER_SIZE = 30
_SIZES_FOLLOW_THE_DATA = 0x08
_QUICKLY_PACKED_OVER = 2**22


class Archive:
    """A zip as it was given. `label` names it in errors."""

    def __init__(self, data: bytes, label: str) -> None:
        if not data.startswith(b"PK"):
            raise UnreadableFile(f"{label} {what_it_is(data)}.")
        try:
            self._zip = ZipFile(BytesIO(data))
        except (BadZipFile, ValueError, NotImplementedError):
            raise damaged(label, "it is truncated, so the end of its zip is missing") from None
        self.data = data
        self.comment = self._zip.comment
        self._label = label
        self.entries = [PackedPart(each, self) for each in self._zip.infolist()]
        """Every entry in order, including folders, and both of two that have one name."""
        size = sum(each.info.file_size for each in self.entries)
        if len(self.entries) > _MOST_PARTS or size > _LARGEST_MB * 2**20:
            raise LimitExceeded(
                f"{label} unpacks to over {_LARGEST_MB} MB or {_MOST_PARTS:,} parts. Split it."
            )

    def unpacked(self, info: ZipInfo) -> bytes:
        """Return an entry's content."""
        try:
            return self._zip.read(info)
        except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            raise self._corrupt(info) from None

    def packed(self, info: ZipInfo) -> bytes:
        """Return an entry's bytes as they are in the zip."""
        start = info.header_offset + _LOCAL_HEADER_SIZE
        if not _LOCAL_HEADER_SIZE <= start <= len(self.data):
            raise self._corrupt(info)
        name_length, extra_length = struct.unpack_from("<HH", self.data, start - 4)
        start += name_length + extra_length
        return self.data[start : start + info.compress_size]

    def _corrupt(self, info: ZipInfo) -> UnreadableFile:
        return damaged(self._label, f"its part {info.filename} is missing or corrupt")


@dataclass(frozen=True)
class PackedPart:
    """A part that is still as it was in the zip."""

    info: ZipInfo
    archive: Archive

    @property
    def name(self) -> str:
        return self.info.filename

    def read(self) -> bytes:
        return self.archive.unpacked(self.info)

    @property
    def size(self) -> int:
        return self.info.file_size

    def is_packed_like(self, other: "PackedPart") -> bool:
        """Return whether both have the same packed bytes, which proves their content equal."""
        fields = ("CRC", "file_size", "compress_size", "compress_type")
        if any(getattr(self.info, name) != getattr(other.info, name) for name in fields):
            return False
        return self.archive.packed(self.info) == other.archive.packed(other.info)


@dataclass(frozen=True)
class WrittenPart:
    """A part that an edit has made or changed."""

    name: str
    content: bytes | Callable[[], bytes]
    """Its bytes or, if those are costly to make, a function that always returns the same ones."""

    def read(self) -> bytes:
        return self._bytes

    @property
    def size(self) -> int:
        return len(self._bytes)

    @cached_property
    def _bytes(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content()


Part = PackedPart | WrittenPart


def have_same_content(one: Part, other: Part) -> bool:
    """Return whether two parts hold the same bytes. Equal checksums are no proof of that."""
    if one is other:
        return True
    if isinstance(one, PackedPart) and isinstance(other, PackedPart):
        if one.is_packed_like(other):
            return True
        if one.info.CRC != other.info.CRC:
            return False
    return one.size == other.size and one.read() == other.read()


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A file's parts at one moment, by their names in lower case. Later edits do not alter it."""

    archive: Archive
    """The zip that the edits started from."""
    parts: Mapping[str, Part]
    is_edited: bool = False

    @classmethod
    def of(cls, archive: Archive) -> "Snapshot":
        return cls(archive, {each.name.lower(): each for each in archive.entries})

    def zipped(self) -> bytes:
        """Return the file's bytes, which are the original ones if nothing was edited."""
        if not self.is_edited:
            return self.archive.data
        with ZipFile(buffer := BytesIO(), "w") as target:
            for part in self.parts.values():
                if isinstance(part, PackedPart):
                    _copy_packed(part, target, buffer)
                else:
                    content = part.read()
                    level = 1 if len(content) > _QUICKLY_PACKED_OVER else 6
                    target.writestr(ZipInfo(part.name), content, ZIP_DEFLATED, level)
        return buffer.getvalue()


def _copy_packed(part: PackedPart, target: ZipFile, buffer: BytesIO) -> None:
    """Append a part's packed bytes to a zip. `zipfile` would unpack them and pack them again."""
    entry = copy(part.info)
    entry.header_offset, entry.extra = buffer.tell(), b""
    entry.flag_bits &= ~_SIZES_FOLLOW_THE_DATA
    buffer.write(entry.FileHeader() + part.archive.packed(part.info))
    target.filelist.append(entry)
    target.start_dir = buffer.tell()
