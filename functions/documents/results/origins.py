"""Follows each Office file through the helpers and openpyxl, to learn what it was made from.

Only what the code really did counts. A file that merely has the name or the text of another has no
origin.
"""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BytesIO
from typing import TypeAlias
from zipfile import BadZipFile, ZipFile

from ontology.errors import OntologyError
from ontology.media import Media, UploadSource

_Directory: TypeAlias = tuple[bytes, tuple[tuple[str, int, int], ...]]
"""A zip's comment, and the name, checksum and size of each entry."""


@dataclass(frozen=True)
class Origin:
    """Where an Office file came from. Each file is given by its SHA-256."""

    first: str
    """The file that the edits started from."""
    loaded: str | None = None
    """The file that openpyxl loaded: `first`, what helpers made of that, or none."""
    is_data_only: bool = False
    """Whether openpyxl loaded the results in place of their formulas."""


class Origins:
    """The origins of the Office files in one run."""

    def __init__(self) -> None:
        self.meant_losses: set[str] = set()
        """What the helpers removed from files that a plain library may also have edited."""
        self._of_results: dict[str, Origin] = {}
        self._of_saved: dict[_Directory, Origin | None] = {}
        self._of_uploads: dict[str, Origin] = {}
        self._loaded_results: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def of(self, data: bytes) -> Origin:
        """Return a file's origin. One that the run did not make from another is its own."""
        digest = hashlib.sha256(data).hexdigest()
        return self._known(data, digest) or Origin(digest)

    def record_result(self, digest: str, origin: Origin) -> None:
        """Record the origin of the bytes that a helper made."""
        self._of_results[digest] = origin

    def record_load(self, data: bytes, *, is_data_only: bool) -> Origin:
        """Record that openpyxl is loading a file, and return the origin of its `Workbook`."""
        digest = hashlib.sha256(data).hexdigest()
        origin = self._known(data, digest) or Origin(digest)
        if origin.loaded is None:
            origin = replace(origin, loaded=digest)
            if digest != origin.first:
                self._loaded_results[digest] = data
        return replace(origin, is_data_only=is_data_only or origin.is_data_only)

    def record_save(self, archive: ZipFile, origin: Origin | None) -> None:
        """Record the zip that openpyxl has written and is about to close.

        The file is known by its directory, since its bytes may go where they cannot be read back.
        """
        with self._lock:
            # Two originals may differ only in what openpyxl drops. A comment tells them apart.
            if self._of_saved.setdefault(_directory_of(archive), origin) != origin:
                archive.comment = b"%d" % len(self._of_saved)
                self._of_saved[_directory_of(archive)] = origin

    def record_upload(self, data: bytes, media: Media) -> None:
        origin = self._known(data, media.file.sha256)
        if origin and isinstance(media.source, UploadSource):
            self._of_uploads[media.source.upload] = origin

    def hand_over(self, upload: Callable[[bytes, str], Media]) -> dict[str, Origin]:
        """Return each upload's origin by its id, and upload the loaded files that are new."""
        needed = {each.loaded for each in self._of_uploads.values()}
        for digest, data in self._loaded_results.items():
            if digest in needed:
                with suppress(OntologyError):  # Past a limit, that workbook is not repaired.
                    upload(data, "loaded.xlsx")
        return self._of_uploads

    def _known(self, data: bytes, digest: str) -> Origin | None:
        if digest in self._of_results or not self._of_saved:
            return self._of_results.get(digest)
        try:
            with ZipFile(BytesIO(data)) as archive:
                return self._of_saved.get(_directory_of(archive))
        except (BadZipFile, ValueError, NotImplementedError):
            return None


def _directory_of(archive: ZipFile) -> _Directory:
    return archive.comment, tuple((x.filename, x.CRC, x.file_size) for x in archive.infolist())
