"""Replaces or deletes one file, without ever destroying a version that the database lacks.

Nothing is overwritten. The file is moved into a hidden work folder beside it, and examined there,
where nobody else can reach it by name. It is discarded only if it is the expected version. The work
folder's name holds both hashes, and the moved file keeps its own name, so that `Replacement.finish`
can clean up after a kill with nothing else to go on.
"""

import fcntl
import hashlib
import itertools
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from functions.sync.disk.descriptors import open_file, open_subfolder, opened, sync_folder
from functions.sync.disk.errors import Changed, Forbidden
from functions.sync.disk.fingerprints import UNKNOWN, fingerprint, lasting_fingerprint
from functions.sync.disk.in_use import is_open_for_writing
from functions.sync.disk.permissions import copy_permissions
from functions.sync.disk.renames import Place, exchange, rename, rename_if_free

WORK_FOLDER = re.compile(r"\.ontofn-(?P<old>[0-9a-f]{64}|)-(?P<new>[0-9a-f]{64}|)-[0-9a-f]{8}")
DRAFT = ".new"


def write_file(target: Place, data: bytes, expected: str | None) -> int:
    """Write a file that has the hash `expected`, or for None a new one. Return its fingerprint."""
    with _replacing(target.folder, expected, hashlib.sha256(data).hexdigest()) as replacement:
        drafted = replacement.write_draft(data, like=target if expected else None)
        if expected:
            replacement.replace(target.name)
        elif rename_if_free(replacement.draft, target):
            sync_folder(target.folder)
        else:
            raise Changed
    with suppress(OSError):
        status = os.lstat(target.name, dir_fd=target.folder)
        if os.path.samestat(status, drafted) and status.st_mtime_ns == drafted.st_mtime_ns:
            return lasting_fingerprint(status)
    return UNKNOWN  # Someone has already saved over it.


def overwrite_file(target: Place, data: bytes) -> None:
    """Write a file of our own, whatever it held."""
    with _replacing(target.folder, None, hashlib.sha256(data).hexdigest()) as replacement:
        replacement.write_draft(data, like=None)
        rename(replacement.draft, target)
    sync_folder(target.folder)


def delete_file(target: Place, expected: str) -> None:
    """Delete a file, if its hash is `expected`."""
    with _replacing(target.folder, expected, None) as replacement:
        replacement.move_aside(target.name).remove()
    sync_folder(target.folder)


def move_file(source: Place, target: Place, expected: str) -> None:
    """Move a file to a name that is free, if its hash is `expected`."""
    with _replacing(source.folder, expected, None) as replacement:
        if not rename_if_free(replacement.move_aside(source.name), target):
            raise Changed
        sync_folder(target.folder)
    sync_folder(source.folder)


def finish_interrupted(parent: int, work_name: str) -> None:
    """Clean up a work folder that a killed process left. One that is still in use is left alone."""
    hashes = WORK_FOLDER.fullmatch(work_name)
    with open_subfolder(parent, work_name) as work:
        if hashes and _lock(work):
            Replacement(parent, work, hashes["old"] or None, hashes["new"] or None).finish()
            os.rmdir(work_name, dir_fd=parent)


@contextmanager
def _replacing(parent: int, old: str | None, new: str | None) -> Iterator["Replacement"]:
    """Make a work folder, and clean it up however the block ends."""
    work_name = f".ontofn-{old or ''}-{new or ''}-{secrets.token_hex(4)}"
    os.mkdir(work_name, dir_fd=parent)
    with open_subfolder(parent, work_name) as work:
        _lock(work)
        replacement = Replacement(parent, work, old, new)
        try:
            yield replacement
        finally:
            with suppress(OSError):  # The next scan finds the work folder, and tries again.
                replacement.finish()
                os.rmdir(work_name, dir_fd=parent)


@dataclass(frozen=True)
class Replacement:
    """One write or deletion in the open folder `parent`, with its open work folder."""

    parent: int
    work: int
    old: str | None
    """The hash of the version that may be discarded, or None if the file is new."""
    new: str | None
    """The hash of the version that is written, or None if the file is deleted or moved."""

    @property
    def draft(self) -> Place:
        """Where the new version is until it is whole."""
        return Place(self.work, DRAFT)

    def write_draft(self, data: bytes, like: Place | None) -> os.stat_result:
        """Write the new version durably, with the permissions of `like`, and return its status."""
        mode = 0o600 if like else 0o666  # Nobody else may open it before it has its permissions.
        with opened(DRAFT, os.O_WRONLY | os.O_CREAT | os.O_EXCL, self.work, mode) as descriptor:
            if like:
                with open_file(*like) as old:
                    copy_permissions(old.fileno(), descriptor)
            with open(descriptor, "wb", closefd=False) as file:
                file.write(data)
            # The kernel's clock for files is coarse. With an exact time, any later save shows.
            with suppress(OSError):
                os.utime(descriptor, ns=(time.time_ns(), time.time_ns()))
            os.fsync(descriptor)
            return os.fstat(descriptor)

    def replace(self, name: str) -> None:
        """Put the draft in a file's place. Raise `Changed` if that file was not the old version."""
        target, held = Place(self.parent, name), Place(self.work, name)
        self._check_is_old(target)  # Writing the draft took time. A needless swap could be seen.
        rename(self.draft, held)
        if exchange(held, target):
            self._check_is_old(held)
        else:
            rename(held, self.draft)
            self.move_aside(name)
            if not rename_if_free(self.draft, target):
                raise Changed
        sync_folder(self.parent)
        self._check_is_old(held)  # A program may have been in the act of opening it.
        held.remove()

    def move_aside(self, name: str) -> Place:
        """Move a file into the work folder. Raise `Changed` if it was not the old version."""
        held = Place(self.work, name)
        rename(Place(self.parent, name), held)
        self._check_is_old(held)
        return held

    def finish(self) -> None:
        """Empty the work folder. Put back a file that is missing, or that someone else saved."""
        for name in set(os.listdir(self.work)) - {DRAFT}:
            held, target = Place(self.work, name), Place(self.parent, name)
            was_moved_aside = self.new is None or self.draft.exists()
            if not (was_moved_aside and rename_if_free(held, target)):
                self._discard_or_put_back(held, target)
            sync_folder(self.parent)
        self.draft.remove()

    def _check_is_old(self, place: Place) -> None:
        if not holds(place, self.old):
            raise Changed

    def _discard_or_put_back(self, held: Place, target: Place) -> None:
        if not holds(held, self.old, self.new) and holds(target, self.new):
            exchange(held, target)
        if holds(held, self.old, self.new):
            held.remove()
        elif not rename_if_free(held, target):
            _keep_beside(held, target)


def holds(place: Place, *hashes: str | None) -> bool:
    """Return whether a regular file has one of these hashes, and nobody is writing to it."""
    try:
        with open_file(*place) as file:
            before = fingerprint(os.fstat(file.fileno()))
            return (
                hashlib.file_digest(file, "sha256").hexdigest() in hashes
                and not is_open_for_writing(file.fileno())
                and fingerprint(os.fstat(file.fileno())) == before
            )
    except (FileNotFoundError, PermissionError, Forbidden):
        return False


def _keep_beside(held: Place, target: Place) -> None:
    """Give a saved version a visible name of its own, because a later save has taken its name."""
    name = PurePosixPath(target.name)
    for number in itertools.count(1):
        # Shortened so that it fits in 255 bytes, whatever its characters.
        copy = f"{name.stem[:45]} (recovered {number}){name.suffix[:12]}"
        if rename_if_free(held, Place(target.folder, copy)):
            return


def _lock(work: int) -> bool:
    """Mark a work folder as in use until it is closed. Return False if it already is."""
    try:
        fcntl.flock(work, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError)  # Some file systems cannot lock a folder.
    return True
