"""The files that the helpers take, and the `Edited` that the editing ones return."""

from __future__ import annotations

import hashlib
from io import BytesIO
from pathlib import PurePath
from typing import IO, TYPE_CHECKING, Any, Protocol, runtime_checkable

from functions.documents.run_context import HelperResult, current_run_context
from ontology.errors import InvalidValue, brief

if TYPE_CHECKING:
    from functions.documents.opc.archive import Snapshot


@runtime_checkable
class HasContent(Protocol):
    def get_media_content(self) -> BytesIO: ...

    def get_media_metadata(self) -> Any: ...


class Edited:
    """A changed file. Assign it to a media property, or it is lost."""

    def __init__(self, data: bytes | Snapshot, filename: str, notes: list[str]) -> None:
        self._content = data
        self._record: HelperResult | None = None
        self.filename = filename
        """The name under which it is stored."""
        self.notes = notes
        """What the helpers that made it did that the caller should know, oldest first."""

    @property
    def data(self) -> bytes:
        """The new file's bytes. They are made when first asked for."""
        content = self._content
        if not isinstance(content, bytes | bytearray):
            content = self._content = content.zipped()
            if self._record:
                self._record.digest = hashlib.sha256(content).hexdigest()
        return content

    def named(self, filename: str) -> Edited:
        """Return the same file, to be stored under another name."""
        renamed = Edited(self._content, filename, self.notes)
        renamed._record = self._record
        return renamed

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Edited):
            return NotImplemented
        return (self.filename, self.notes, self.data) == (other.filename, other.notes, other.data)

    def __repr__(self) -> str:
        return f"Edited(filename={self.filename!r}, notes={self.notes!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Edited, (self.data, self.filename, self.notes)

    @classmethod
    def _of_helper(
        cls, snapshot: Snapshot, filename: str, notes: list[str], earlier: Edited | None
    ) -> Edited:
        """Return a helper's result, and record it in the run that is under way."""
        edited = cls(snapshot, filename, [*(earlier.notes if earlier else ()), *notes])
        results = current_run_context.get().results
        if results is not None and snapshot.is_edited:
            original = hashlib.sha256(snapshot.archive.data).hexdigest()
            for each in results:
                if each.digest == original or (earlier and each is earlier._record):
                    each.is_edited_further = True
            edited._record = HelperResult(filename, edited.notes)
            results.append(edited._record)
        return edited

    def _as_upload(self) -> tuple[bytes, str]:
        return self.data, self.filename


File = bytes | IO[bytes] | HasContent | Edited


def content_of(file: File) -> tuple[bytes, str]:
    """Return a file's bytes, and its name or "" if it has none."""
    if isinstance(file, Edited):
        return bytes(file.data), file.filename
    if isinstance(file, bytes | bytearray):
        return bytes(file), ""
    if isinstance(file, HasContent):
        return file.get_media_content().getvalue(), file.get_media_metadata().path
    if hasattr(file, "read") and hasattr(file, "seek"):
        file.seek(0)
        if isinstance(data := file.read(), bytes):
            name = getattr(file, "name", "")
            return data, PurePath(name).name if isinstance(name, str) else ""
    advice = " A media property may be None: test it first." if file is None else ""
    raise InvalidValue(f"Expected a Media, bytes or a binary file, not {brief(file)}.{advice}")


def source_of(file: File) -> tuple[bytes | Snapshot, str]:
    """Like `content_of`, but return the parts of an `Edited` that has not been zipped yet."""
    if isinstance(file, Edited) and not isinstance(file._content, bytes | bytearray):
        return file._content, file.filename
    return content_of(file)
