"""Uploads the files that the cells of a media column name."""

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
    snapshot: Reader
    folder: Path

    def upload(self, given: str | PurePath, current: Media | None) -> Media:
        """`current` is kept if it is the same file, so that importing twice changes nothing."""
        path = self.folder / given
        with explaining_failure(path):
            path = self._checked_path(path, str(given))
            self.snapshot.uploads.limits.check_file(path.name, path.stat().st_size)
            content = path.read_bytes()
        has_same_name = current and safe_path(current.file.filename).name == path.name
        if current and has_same_name and current.file.sha256 == hashlib.sha256(content).hexdigest():
            return current
        return self.snapshot.upload(content, path.name)

    def _checked_path(self, path: Path, given: str) -> Path:
        if "\0" in given:
            raise BadInput(f"{given!r} is not a path.")
        if not path.exists():  # As Windows writes it.
            path = self.folder / given.replace("\\", "/")
        # A table from elsewhere must not be able to bring in this machine's secrets.
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise BadInput(
                f"{given} is outside {self.folder.resolve()}. If that is meant, name the folder "
                "that holds the files with --files-in."
            )
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a file. Name one.")
        return path
