"""The files that the helpers take, and the `Edited` that the editing ones return."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePath
from typing import IO, TYPE_CHECKING, Any, Protocol, runtime_checkable

from functions.documents.results.ledger import Ledger
from functions.documents.results.result import Result
from functions.documents.run_context import current_run_context
from ontology.errors import InvalidValue, brief
from ontology.media import Media, PropertySource

if TYPE_CHECKING:
    from functions.documents.opc.archive import Snapshot


LossCounter = Callable[[bytes, bytes], list[str]]
"""Returns what a file's later version has fewer of, as in "2 comments"."""


@runtime_checkable
class HasContent(Protocol):
    def get_media_content(self) -> BytesIO: ...

    def get_media_metadata(self) -> Any: ...


@dataclass(frozen=True)
class _Entry:
    """Where a run has recorded an `Edited`."""

    ledger: Ledger
    result: Result
    original: bytes
    """The file that the edits started from."""
    starts_from_media: bool = False
    count_losses: LossCounter | None = None
    """Set if the run must learn what the helpers removed on purpose."""

    def record_losses(self, data: bytes) -> None:
        """Record what the edits removed, since a plain library may edit the same file as well."""
        if self.count_losses and self.ledger.origins:
            self.ledger.origins.meant_losses.update(self.count_losses(self.original, data))


class Edited:
    """A changed file. Assign it to a media property, or it is lost."""

    filename: str
    """The name under which it is stored."""
    notes: list[str]
    """What the helpers that made it did that the caller should know, oldest first."""

    def __init__(self, data: bytes | Snapshot, filename: str, notes: list[str]) -> None:
        self._content = data
        self._entry: _Entry | None = None
        self.filename = filename
        self.notes = notes

    @property
    def data(self) -> bytes:
        """The new file's bytes. They are made when first asked for."""
        data = self._zipped()
        if entry := self._entry:
            entry.ledger.record_taken(entry.result, entry.original, data)
            if entry.starts_from_media:
                entry.record_losses(data)
        return data

    def named(self, filename: str) -> Edited:
        """Return the same file, to be stored under another name."""
        renamed = Edited(self._content, filename, self.notes)
        renamed._entry = self._entry
        return renamed

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Edited):
            return NotImplemented
        return self.notes == other.notes and self._as_upload() == other._as_upload()

    def __repr__(self) -> str:
        return f"Edited(filename={self.filename!r}, notes={self.notes!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Edited, (self.data, self.filename, self.notes)

    def _zipped(self) -> bytes:
        """Return the bytes, for our own use. The run does not count them as taken by its code."""
        content = self._content
        if not isinstance(content, bytes | bytearray):
            content = self._content = content.zipped()
            if entry := self._entry:
                entry.ledger.record_bytes(entry.result, content)
                if not entry.starts_from_media:
                    entry.record_losses(content)
        return bytes(content)

    def _as_upload(self) -> tuple[bytes, str]:
        return self._zipped(), self.filename


File = bytes | IO[bytes] | HasContent | Edited


def content_of(file: File) -> tuple[bytes, str]:
    """Return a file's bytes, and its name or "" if it has none."""
    if isinstance(file, Edited):
        return file._as_upload()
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


def record_reading(file: File) -> None:
    """Record, in the run that made a file, that a helper has read it."""
    if isinstance(file, Edited) and file._entry:
        file._entry.result.is_read = True


def record_use(file: File) -> None:
    """Record, in the run that is under way, that a file's changes have gone into another."""
    if ledger := current_run_context.get().ledger:
        for result in _sources_of(file, *content_of(file), ledger):
            result.is_used = True


def result_of_edit(
    file: File,
    snapshot: Snapshot,
    filename: str,
    notes: list[str],
    withdrawn: Collection[str],
    count_losses: LossCounter | None,
) -> Edited:
    """Return what a helper made of `file`, and record it in the run that is under way.

    `withdrawn` are the notes of earlier edits that this one has made untrue.
    """
    given = file.notes if isinstance(file, Edited) else []
    earlier_notes = [each for each in given if each not in withdrawn]
    edited = Edited(snapshot, filename, [*earlier_notes, *notes])
    if ledger := current_run_context.get().ledger:
        original = snapshot.archive.data
        sources = _sources_of(file, original, filename, ledger)
        result = ledger.add(filename, notes, sources, snapshot.is_edited)
        result.notes = [each for each in result.notes if each not in withdrawn]
        earlier = file._entry if isinstance(file, Edited) else None
        if ledger.origins:
            result.origin = (earlier and earlier.result.origin) or ledger.origins.of(original)
        from_media = earlier.starts_from_media if earlier else isinstance(file, Media)
        edited._entry = _Entry(ledger, result, original, from_media, count_losses)
    return edited


def result_of_conversion(file: File, pdf: bytes, filename: str, notes: list[str]) -> Edited:
    """Return the PDF that a helper made of `file`, and record it in the current run."""
    earlier_notes = file.notes if isinstance(file, Edited) else []
    edited = Edited(pdf, filename, [*earlier_notes, *notes])
    if ledger := current_run_context.get().ledger:
        original, name = content_of(file)
        result = ledger.add_pdf(filename, notes, _sources_of(file, original, name, ledger))
        ledger.record_bytes(result, pdf)
        edited._entry = _Entry(ledger, result, pdf)
    return edited


def _sources_of(file: File, data: bytes, filename: str, ledger: Ledger) -> list[Result]:
    """Return the results of this run that a file is, or was made from."""
    if isinstance(file, Edited) and file._entry:
        return [file._entry.result]
    if isinstance(file, Media) and isinstance(file.source, PropertySource):
        return []  # It was stored before this run began.
    return ledger.sources_of(data, filename)
