"""Reads one whole version of a file, never one that is half saved."""

import hashlib
import os
import time
from dataclasses import dataclass, field
from typing import BinaryIO

from functions.sync.disk.errors import Waiting
from functions.sync.disk.fingerprints import fingerprint, lasting_fingerprint
from functions.sync.disk.identities import identity
from functions.sync.disk.in_use import is_open_for_writing
from functions.sync.disk.names import extension

BEING_WRITTEN = "It is still being written."
_ZIPPED = {"docm", "docx", "dotm", "dotx", "odp", "ods", "odt", "potm", "potx", "ppsm", "ppsx"}
_ZIPPED |= {"pptm", "pptx", "xlsb", "xlsm", "xlsx", "xltm", "xltx"}
_LAST_BYTES = 22 + 65_535  # A zip's last record, with the longest comment that it can have.


@dataclass(frozen=True)
class FileVersion:
    """A file's content as it was at one moment."""

    data: bytes = field(repr=False)
    sha256: str
    fingerprint: int
    identity: str


def read_version(file: BinaryIO, name: str, max_bytes: int, quiet_seconds: float) -> FileVersion:
    """Return an open file's content, once it has been left alone for `quiet_seconds`."""
    before = os.fstat(file.fileno())
    if before.st_size > max_bytes:
        raise Waiting(
            f"It has {before.st_size / 2**20:,.1f} MB, which is over [limits] media_mb. Raise that "
            "limit, or add the file to `ignore` in the folder's settings."
        )
    age = time.time() - before.st_ctime
    if abs(age) < quiet_seconds:
        time.sleep(quiet_seconds - age)
    data = file.read(before.st_size + 1)
    has_changed = fingerprint(os.fstat(file.fileno())) != fingerprint(before)
    if has_changed or len(data) != before.st_size or is_open_for_writing(file.fileno()):
        raise Waiting(BEING_WRITTEN)
    if _is_cut_short(name, data):
        raise Waiting("It is empty or cut short, so it is still being written or is damaged.")
    sha256 = hashlib.sha256(data).hexdigest()
    return FileVersion(data, sha256, lasting_fingerprint(before), identity(file.fileno()))


def _is_cut_short(name: str, data: bytes) -> bool:
    """Return whether an Office file or a PDF starts as one, but lacks the mark that ends one."""
    if extension(name) in _ZIPPED:
        start, end, record_bytes = b"PK\x03\x04", b"PK\x05\x06", 22
    elif extension(name) == "pdf":
        start, end, record_bytes = b"%PDF-", b"%%EOF", 5
    else:
        return False
    if not start.startswith(data[: len(start)]):
        return False  # It may be encrypted, or of another type than its name says.
    position = data.rfind(end, -_LAST_BYTES)
    return position < 0 or position + record_bytes > len(data)
