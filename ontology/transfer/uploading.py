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

    def upload(self, given: str | PurePath, unless: Media | None) -> Media:
        """`unless` is kept if it is the same file, so that importing twice changes nothing."""
        path = self.folder / given
        with explaining_failure(path):
            path = self._found(path, str(given))
            self.snapshot.uploads.limits.check_file(path.name, path.stat().st_size)
            content = path.read_bytes()
        is_namesake = unless and safe_path(unless.file.filename).name == path.name
        if unless and is_namesake and unless.file.sha256 == hashlib.sha256(content).hexdigest():
            return unless
        return self.snapshot.upload(content, path.name)

    def _found(self, path: Path, given: str) -> Path:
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
