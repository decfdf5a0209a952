"""Uploads the files whose paths are in a media column of an imported table."""

import hashlib
from dataclasses import dataclass
from pathlib import Path, PurePath

from ontology.errors import BadInput
from ontology.media import Media
from ontology.store.read.reader import Reader
from ontology.transfer.export_paths import safe_path
from ontology.transfer.reading.files import explaining_failure


@dataclass(frozen=True)
class Uploader:
    """Uploads files from inside `folder`, and refuses any path that leads out of it."""

    snapshot: Reader
    folder: Path

    def upload(self, given: str | PurePath, current: Media | None) -> Media:
        """Upload the file at the path `given`, and return its `Media`.

        If `current`, the property's stored value, has the same name and content, return that
        instead, so that importing twice changes nothing.
        """
        path = self.folder / given
        with explaining_failure(path):
            path = _checked_path(self.folder, str(given))
            self.snapshot.uploads.limits.check_file(path.name, path.stat().st_size)
            content = path.read_bytes()
        if (
            current is not None
            and safe_path(current.file.filename).name == path.name
            and current.file.sha256 == hashlib.sha256(content).hexdigest()
        ):
            return current
        return self.snapshot.upload(content, path.name)


def digest_of(folder: Path, given: str) -> str | None:
    """Return the SHA-256 of a file in the folder, or None if an upload would refuse it."""
    try:
        with _checked_path(folder, given).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (BadInput, OSError):
        return None


def _checked_path(folder: Path, given: str) -> Path:
    """Return the path to read.

    Raise `BadInput` if it is outside the folder or is not a file.
    """
    path = folder / given
    if "\0" in given:
        raise BadInput(f"{given!r} is not a valid path: it contains a NUL character.")
    if not path.exists():  # The path may have been written on Windows, with backslashes.
        path = folder / given.replace("\\", "/")
    # A table from an untrusted source must not be able to import this machine's private files.
    if not path.resolve().is_relative_to(folder.resolve()):
        raise BadInput(
            f"{given} is outside {folder.resolve()}. If that is intended, name the folder "
            "that holds the files with --files-in."
        )
    if path.exists() and not path.is_file():
        raise BadInput(f"{path} is not a file. Give the path of a file.")
    return path
