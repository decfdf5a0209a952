"""Holds files that have been uploaded but not yet stored by an action."""

import hashlib
import mimetypes
import secrets
import tempfile
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import IO

from ontology.disk import temporary_folder_failure
from ontology.errors import InvalidValue, LimitExceeded, Unavailable, brief
from ontology.media import File, UploadSource

MB = 2**20
_OFFICE = "application/vnd.openxmlformats-officedocument"
_MEDIA_TYPES = {
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".dotx": f"{_OFFICE}.wordprocessingml.template",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".potx": f"{_OFFICE}.presentationml.template",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".xltx": f"{_OFFICE}.spreadsheetml.template",
    ".docm": "application/vnd.ms-word.document.macroEnabled.12",
    ".pptm": "application/vnd.ms-powerpoint.presentation.macroEnabled.12",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
    ".md": "text/markdown",
    ".webp": "image/webp",
}


@dataclass(frozen=True)
class UploadLimits:
    """The size limits in megabytes for one file (`media_mb`) and one run (`uploads_mb`)."""

    media_mb: float
    uploads_mb: float = float("inf")

    def check_file(self, filename: str, size: int) -> None:
        """Raise `LimitExceeded` if a file of `size` bytes is over the limit for one file."""
        if size > self.media_mb * MB:
            raise LimitExceeded(
                f"{brief(filename)} has {size / MB:,.1f} MB, over the limit for one file "
                f"([limits] media_mb = {self.media_mb:g}). Shrink it, or raise the limit."
            )

    def check_total(self, size: int) -> None:
        """Raise `LimitExceeded` if `size` bytes is over the limit for all of a run's uploads."""
        if size > self.uploads_mb * MB:
            raise LimitExceeded(
                f"This run's uploads exceed the limit ([limits] uploads_mb = {self.uploads_mb:g}). "
                "Split the work over several calls."
            )


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # Closing retries a write that failed for lack of space.
        file.close()


class _Spool:
    """One temporary file that holds the content of many uploads.

    The file is closed when no upload refers to it any more.
    """

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(8 * MB)  # noqa: SIM115
        self._lock = threading.Lock()
        self.size = 0
        weakref.finalize(self, _discard, self._file)

    def append(self, content: bytes) -> int:
        """Add `content` to the end of the file, and return the offset at which it starts."""
        with self._lock:
            try:
                offset = self._file.seek(self.size)
                self._file.write(content)
                self._file.flush()
            except OSError as error:
                raise Unavailable(temporary_folder_failure(error)) from None
            self.size += len(content)
            return offset

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(offset)
            return self._file.read(size)


@dataclass(frozen=True)
class Upload:
    """An uploaded file: its id, its description, and a function that reads its content."""

    source: UploadSource
    file: File
    read: Callable[[], bytes]


class Uploads:
    """The uploads of one run. The run can also use the uploads of its caller, `parent`."""

    def __init__(self, limits: UploadLimits, parent: "Uploads | None" = None) -> None:
        self.own: dict[UploadSource, Upload] = {}
        self.limits = limits
        self.adopted: dict[UploadSource, Upload] = {}
        """Files of a proposal or of the history: already stored, but usable like uploads."""
        self._parent = parent

    @cached_property
    def _spool(self) -> _Spool:
        return _Spool()

    def add(self, content: bytes, filename: str) -> Upload:
        """Check a file's name and size, keep its content in a temporary file, and return it."""
        if not 0 < len(filename.strip()) <= 1024 or any(letter < " " for letter in filename):
            raise InvalidValue(
                f"{brief(filename)} is not a valid filename. Give one like 'report.docx'."
            )
        self.limits.check_file(filename, len(content))
        self.limits.check_total(self._spool.size + len(content))
        digest = hashlib.sha256(content).hexdigest()
        file = File(digest, filename, len(content), _media_type(filename))
        source = UploadSource(secrets.token_hex(16))
        offset = self._spool.append(content)
        read = partial(self._spool.read, offset, len(content))
        self.own[source] = Upload(source, file, read)
        return self.own[source]

    def find(self, source: UploadSource) -> Upload | None:
        """Return the upload with this id, from this run or its callers, or None."""
        found = self.own.get(source) or self.adopted.get(source)
        return found or (self._parent.find(source) if self._parent else None)


def _media_type(filename: str) -> str:
    suffix = "." + filename.rpartition(".")[2].lower()
    return _known_types().get(suffix, "application/octet-stream")


@cache
def _known_types() -> dict[str, str]:
    """Return the MIME type for each file suffix.

    This uses Python's built-in table, not the machine's, so that every machine gives the same
    answer.
    """
    return mimetypes.MimeTypes().types_map[True] | _MEDIA_TYPES
