"""What the helpers take, and what those that edit give back."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import PurePath
from typing import IO, Any, Protocol, runtime_checkable

from ontology.context import ContextValue
from ontology.errors import InvalidValue, OntologyError, brief


class UnreadableFile(OntologyError):
    """The file is no Office file that can be opened. The message says what it is."""


class NoMatch(OntologyError):
    """The text to replace is not in the file."""


class CannotEdit(OntologyError):
    """The edit would damage the file, so it was not made."""


@runtime_checkable
class HasContent(Protocol):
    def get_media_content(self) -> BytesIO: ...

    def get_media_metadata(self) -> Any: ...


@dataclass(frozen=True)
class Edited:
    """A changed file. Assign it to a media property, or it is lost."""

    data: bytes = field(repr=False)
    """The new file's bytes."""
    filename: str
    """The name under which it is stored."""
    notes: list[str]
    """What the helper did that the caller should know."""

    def named(self, filename: str) -> "Edited":
        """The same file, to be stored under another name."""
        return Edited(self.data, filename, self.notes)

    def _as_upload(self) -> tuple[bytes, str]:
        return self.data, self.filename


File = bytes | IO[bytes] | HasContent | Edited


Renderer = Callable[[bytes, str], list[bytes]]
"""From a file and its suffix to a PNG of each page."""


@dataclass
class RunContext:
    """What the helpers know of the run that uses them."""

    user: str
    render: Renderer
    results: dict[str, str] | None = None
    """The name of each edited file that no other edit has taken up, by its digest."""


current_run_context: ContextValue[RunContext] = ContextValue()


def content_of(file: File) -> tuple[bytes, str]:
    """Its bytes, and its name if it has one."""
    if isinstance(file, Edited):
        return file.data, file.filename
    if isinstance(file, bytes | bytearray):
        return bytes(file), ""
    if isinstance(file, HasContent):
        return file.get_media_content().getvalue(), file.get_media_metadata().path
    if hasattr(file, "read") and hasattr(file, "seek"):
        file.seek(0)
        if isinstance(data := file.read(), bytes):
            name = getattr(file, "name", "")
            return data, PurePath(name).name if isinstance(name, str) else ""
    advice = " A media property may be None: test it first." * (file is None)
    raise InvalidValue(f"Expected a Media, bytes or a binary file, not {brief(file)}.{advice}")


def edited(original: bytes, data: bytes, filename: str, notes: list[str]) -> Edited:
    if (results := current_run_context.get().results) is not None and data is not original:
        results.pop(hashlib.sha256(original).hexdigest(), None)
        results[hashlib.sha256(data).hexdigest()] = filename
    return Edited(data, filename, notes)
