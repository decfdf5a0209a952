"""Lists a folder's files with their fingerprints, and reads none of them."""

import os
import stat
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from functions.sync.disk.descriptors import open_subfolder
from functions.sync.disk.errors import Forbidden
from functions.sync.disk.exclusions import Exclusions
from functions.sync.disk.fingerprints import fingerprint
from functions.sync.disk.in_use import LOCK_PREFIXES, locked_ending, why_locked
from functions.sync.disk.names import MAX_DEPTH, prefixes
from functions.sync.disk.replacement import DRAFT, WORK_FOLDER

_INTERRUPTED = "A write to it has not finished. The next sync puts that right."


@dataclass
class Scan:
    """What a folder held when it was scanned. Paths are relative to it, with "/" between names."""

    asked_for: Collection[str] | None = None
    """The paths that were looked for, or None for all."""
    files: dict[str, int] = field(default_factory=dict)
    """The fingerprint of each file."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each link, special file or name that is not UTF-8 is left out."""
    waiting: dict[str, str] = field(default_factory=dict)
    """Why each locked file, interrupted write and unreadable subfolder must wait."""
    work_folders: list[str] = field(default_factory=list)
    """The hidden folders of writes that have not finished."""
    locks: set[str] = field(default_factory=set)
    """The paths of Office's and LibreOffice's lock files."""

    def why_waiting(self, path: str) -> str | None:
        """Return why a path must be left alone for now. If it is absent, it is not deleted."""
        if self.waiting or self.skipped:
            for prefix in prefixes(path):
                if reason := self.waiting.get(prefix) or self.skipped.get(prefix):
                    return reason
        return self.why_locked(path) if self.locks and path not in self.files else None

    def why_locked(self, path: str) -> str | None:
        folder, slash, name = path.rpartition("/")
        return why_locked(name, lambda lock: folder + slash + lock in self.locks)


class Scanner:
    """Makes one `Scan`, of a whole folder or of some paths in it."""

    def __init__(
        self, exclusions: Exclusions, paths: Collection[str] | None, known: Mapping[str, int]
    ) -> None:
        self._known = known
        self._exclusions = exclusions
        self._wanted = None if paths is None else {x for path in paths for x in prefixes(path)}
        self._scan = Scan(paths)

    def scan(self, root: int) -> Scan:
        self._visit(root, "")
        scan = self._scan
        if scan.locks:
            endings = tuple(map(locked_ending, scan.locks))
            for path in scan.files:
                if path.endswith(endings) and (reason := scan.why_locked(path)):
                    scan.waiting[path] = reason
        return scan

    def _visit(self, folder: int, prefix: str) -> None:
        """Record all that is in an open folder, whose paths start with `prefix`."""
        known, files = self._known, self._scan.files
        for name in os.listdir(folder):
            path = prefix + name
            try:
                if path in known and fingerprint(os.lstat(name, dir_fd=folder)) == known[path]:
                    files[path] = known[path]
                    continue
            except OSError:
                pass  # `_add` says why.
            if name[0] in ".~":
                self._note_hidden(folder, prefix, name)
            if self._wanted is None or path in self._wanted:
                self._add(folder, path, name)

    def _add(self, folder: int, path: str, name: str) -> None:
        if not name.isascii() and not _is_utf8(name):
            self._skip(path, name, "Its name is not UTF-8. Rename it.")
            return
        try:
            status = os.lstat(name, dir_fd=folder)
            if stat.S_ISREG(status.st_mode):
                if not self._exclusions.of_entry(path, name, is_file=True):
                    self._scan.files[path] = fingerprint(status)
            elif not stat.S_ISDIR(status.st_mode):
                self._skip(path, name, "It is a link or a special file, which is never synced.")
            elif self._exclusions.of_entry(path, name, is_file=False):
                return
            elif path.count("/") + 1 >= MAX_DEPTH:
                self._skip(path, name, f"It is {MAX_DEPTH} folders deep. Move it up.")
            else:
                with open_subfolder(folder, name) as subfolder:
                    self._visit(subfolder, f"{path}/")
        except (FileNotFoundError, Forbidden):
            self._wait(path, name, "It changed while the folder was being read.")
        except OSError as error:
            self._wait(path, name, f"It cannot be read: {error.strerror}.")

    def _note_hidden(self, folder: int, prefix: str, name: str) -> None:
        """Record a lock file, or a work folder and the file that it holds."""
        if name.startswith(LOCK_PREFIXES):
            self._scan.locks.add(prefix + name)
        elif WORK_FOLDER.fullmatch(name):
            self._scan.work_folders.append(prefix + name)
            try:
                with open_subfolder(folder, name) as work:
                    held = set(os.listdir(work)) - {DRAFT}
            except (FileNotFoundError, Forbidden):
                return
            self._scan.waiting.update({_printable(prefix + each): _INTERRUPTED for each in held})

    def _skip(self, path: str, name: str, reason: str) -> None:
        if not self._exclusions.of_entry(path, name, is_file=True):
            self._scan.skipped[_printable(path)] = reason

    def _wait(self, path: str, name: str, reason: str) -> None:
        if not self._exclusions.of_entry(path, name, is_file=True):
            self._scan.waiting[path] = reason


def _is_utf8(name: str) -> bool:
    return _printable(name) == name


def _printable(path: str) -> str:
    """Return a path with each byte that is not UTF-8 written as an escape."""
    return os.fsencode(path).decode(errors="backslashreplace")
