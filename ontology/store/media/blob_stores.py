"""Blob stores, which keep the bytes of files outside the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ontology.errors import ProjectError, Unavailable, how_to_install


class BlobStore(Protocol):
    """Keeps bytes under names, each of which is written only once. Failures raise `Unavailable`."""

    def put(self, name: str, content: bytes) -> None:
        """Store the content, and return only when it is durable."""

    def get(self, name: str) -> bytes | None:
        """Return the content, or None if there is nothing under this name."""

    def delete(self, name: str) -> None:
        """Remove the content. It is no error if there is none."""


def blob_store_at(place: str | Path | None) -> BlobStore | None:
    """Return the blob store for an S3 URL or a folder, or None if files stay in the database."""
    if not isinstance(place, str):
        return FolderBlobStore(place) if place else None
    try:
        from ontology.store.media.s3 import S3BlobStore
    except ImportError:
        raise ProjectError(f"Media in S3 needs an extra. {how_to_install('s3')}") from None
    return S3BlobStore(place)


@dataclass(frozen=True)
class FolderBlobStore:
    """A blob store in a local folder. obstore has one too, but does not sync what it writes."""

    root: Path

    def put(self, name: str, content: bytes) -> None:
        path = self.root / name
        with self._translating_errors():
            missing = [each for each in path.parents if not each.exists()]
            path.parent.mkdir(parents=True, exist_ok=True)
            _write_new_file(path, content)
            for folder in {path.parent, self.root, *(each.parent for each in missing)}:
                _sync(folder)

    def get(self, name: str) -> bytes | None:
        path = self.root / name
        with self._translating_errors():
            return path.read_bytes() if path.exists() else None

    def delete(self, name: str) -> None:
        with self._translating_errors():
            (self.root / name).unlink(missing_ok=True)

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        """Turn an `OSError` into an `Unavailable` that names no path, so any user may see it."""
        try:
            yield
        except OSError as error:
            raise Unavailable(
                f"The media folder failed: {error.strerror}. Nothing was changed. Check `media` in "
                "ontofn.toml, and try again."
            ) from None


def _write_new_file(path: Path, content: bytes) -> None:
    file = path.open("xb")
    try:
        with file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        path.unlink(missing_ok=True)  # On a full disk, the part would hold the last of the space.
        raise


def _sync(folder: Path) -> None:
    """Make a folder's list of files durable."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
