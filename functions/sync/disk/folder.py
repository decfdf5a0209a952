"""`Folder`: the only way in which a live folder is read or written."""

import hashlib
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from functions.sync.disk.descriptors import open_file, open_subfolder, opened, sync_folder
from functions.sync.disk.errors import (
    Changed,
    FolderUnavailable,
    Forbidden,
    Waiting,
    waiting_on_failure,
)
from functions.sync.disk.exclusions import Exclusions
from functions.sync.disk.guard import Guard
from functions.sync.disk.identities import identity
from functions.sync.disk.in_use import is_open_for_writing, why_locked
from functions.sync.disk.names import prefixes, why_outside
from functions.sync.disk.permissions import check_writable
from functions.sync.disk.reading import BEING_WRITTEN, FileVersion, read_version
from functions.sync.disk.renames import Place
from functions.sync.disk.replacement import (
    delete_file,
    finish_interrupted,
    move_file,
    overwrite_file,
    write_file,
)
from functions.sync.disk.scanning import Scan, Scanner

MARKER = ".ontofn-sync"
_MAX_MARKER_BYTES = 64 * 1024


@dataclass
class Folder:
    """A live folder. Paths are relative to `root`, with "/" between names.

    A method that takes a path raises `Waiting` if it cannot do its work, and then changes nothing.
    Any method raises `FolderUnavailable` if the folder itself cannot be opened.
    """

    root: Path
    exclusions: Exclusions = field(default_factory=Exclusions)
    guard: Guard = field(default_factory=Guard)
    max_bytes: int = 2**28
    quiet_seconds: float = 0.1
    """How long a file must have been left alone before it is read."""

    def ignores(self, path: str) -> bool:
        """Return whether a path is one that is neither pulled nor written."""
        return self.exclusions.reason(path) is not None

    def check_path(self, path: str) -> None:
        """Raise `Forbidden` if a path is outside the folder, or is one that is ignored."""
        if reason := why_outside(path) or self.exclusions.reason(path):
            raise Forbidden(reason)

    def check_write(self, path: str, sha256: str, guard: Guard, *, is_new: bool) -> None:
        """Raise `Forbidden` if a write would. If the folder cannot be read, judge by name alone."""
        try:
            self._check_now(path, sha256, guard, is_new)
        except Forbidden:
            raise
        except (FolderUnavailable, Waiting):
            guard.check(None, path, sha256, is_new=is_new)

    def scan(
        self, paths: Collection[str] | None = None, known: Mapping[str, int] | None = None
    ) -> Scan:
        """List all the files, or only those at these paths.

        A file that has its `known` fingerprint is listed at once, even if it is now ignored.
        """
        self.guard.listings.clear()
        with self._open_root() as root, self._unavailable_on_failure():
            return Scanner(self.exclusions, paths, known or {}).scan(root)

    def recover(self, scan: Scan) -> Scan:
        """Clean up after the interrupted writes that a scan found, and return a current scan."""
        for path in scan.work_folders:
            with suppress(Waiting, OSError), self._place_of(path) as place:
                finish_interrupted(*place)
        return self.scan(scan.asked_for) if scan.work_folders else scan

    def read(self, path: str) -> FileVersion:
        """Return a file's content. If it was saved a moment ago, pause first."""
        self.check_path(path)
        with waiting_on_failure("read"), self._place_of(path) as place:
            _check_not_locked(place)
            with open_file(*place) as file:
                return read_version(file, place.name, self.max_bytes, self.quiet_seconds)

    def identity(self, path: str) -> str:
        """Return what stays with a file when it is renamed, or "" if that is not known."""
        with suppress(Waiting, OSError):
            self.check_path(path)
            with self._place_of(path) as place, open_file(*place) as file:
                return identity(file.fileno())
        return ""

    def write(self, path: str, data: bytes, expected: str | None) -> int:
        """Write a file atomically, and return its fingerprint.

        Raise `Changed` unless its SHA-256 is `expected` or, with None, there is no such file.
        """
        self._check_now(path, hashlib.sha256(data).hexdigest(), self.guard, is_new=not expected)
        with waiting_on_failure("written"), self._place_of(path, create=not expected) as place:
            _check_not_locked(place)
            if expected:
                _check_replaceable(place, expected)
            fingerprint = write_file(place, data, expected)
            if not expected:
                self.guard.listings.note_added(*place)
            return fingerprint

    def move(self, old: str, new: str, expected: str) -> None:
        """Rename a file, which keeps its permissions.

        Raise `Changed` unless its SHA-256 is `expected`, and there is no file at `new`.
        """
        self.check_path(old)
        self._check_now(new, expected, replace(self.guard, leaving=prefixes(old)), is_new=True)
        with waiting_on_failure("moved"), self._place_of(old) as source:
            _check_not_locked(source)
            _check_replaceable(source, expected)
            with self._place_of(new, create=True) as target:
                _check_not_locked(target)
                move_file(source, target, expected)
        self._remove_empty_folders(old)

    def delete(self, path: str, expected: str) -> None:
        """Delete a file, and the folders that this empties. Raise `Changed` as `write` does."""
        self.check_path(path)
        with waiting_on_failure("deleted"), self._place_of(path) as place:
            _check_not_locked(place)
            _check_replaceable(place, expected)
            delete_file(place, expected)
        self._remove_empty_folders(path)

    def read_marker(self) -> str | None:
        """Return the text that binds the folder to a database, or None if it has none."""
        with (
            self._open_root() as root,
            self._unavailable_on_failure(),
            suppress(FileNotFoundError, Forbidden),
            open_file(root, MARKER) as file,
        ):
            return file.read(_MAX_MARKER_BYTES).decode(errors="replace")
        return None

    def write_marker(self, text: str) -> None:
        """Write the text that binds the folder to a database."""
        with self._open_root() as root, self._unavailable_on_failure("written"):
            overwrite_file(Place(root, MARKER), text.encode())

    def _check_now(self, path: str, sha256: str, guard: Guard, is_new: bool) -> None:
        self.check_path(path)
        with waiting_on_failure("written"), self._open_root() as root:
            guard.check(root, path, sha256, is_new=is_new)

    def _remove_empty_folders(self, path: str) -> None:
        with suppress(OSError, Waiting):
            for folder in reversed(prefixes(path)[:-1]):
                with self._place_of(folder) as place:
                    os.rmdir(place.name, dir_fd=place.folder)

    @contextmanager
    def _place_of(self, path: str, create: bool = False) -> Iterator[Place]:
        """Open each folder on the way to a path. With `create`, make those that are missing."""
        *folders, name = path.split("/")
        with self._open_root() as parent, ExitStack() as subfolders:
            for folder in folders:
                if create:
                    with suppress(FileExistsError):
                        os.mkdir(folder, dir_fd=parent)
                        sync_folder(parent)
                parent = subfolders.enter_context(open_subfolder(parent, folder))
            yield Place(parent, name)

    @contextmanager
    def _open_root(self) -> Iterator[int]:
        with ExitStack() as stack:
            with self._unavailable_on_failure():
                # The links in `root` were resolved when the project opened, and checked.
                flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
                root = stack.enter_context(opened(str(self.root), flags))
            yield root

    @contextmanager
    def _unavailable_on_failure(self, verb: str = "read") -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"The folder {self.root} cannot be {verb}: {error.strerror}."
            raise FolderUnavailable(message) from error


def _check_not_locked(place: Place) -> None:
    if reason := why_locked(place.name, lambda lock: Place(place.folder, lock).exists()):
        raise Waiting(reason)


def _check_replaceable(place: Place, expected: str) -> None:
    """Raise `Waiting` if a file is not to be touched. It is compared again once it is moved."""
    with open_file(*place) as file:
        if is_open_for_writing(file.fileno()):
            raise Waiting(BEING_WRITTEN)
        if hashlib.file_digest(file, "sha256").hexdigest() != expected:
            raise Changed
        check_writable(*place, os.fstat(file.fileno()))
