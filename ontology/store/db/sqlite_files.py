"""Opens a SQLite file that this process cannot write, and explains why a file is unusable.

Even to read a database in WAL mode, SQLite needs a `-wal` and a `-shm` file beside it. They exist
while any program has the database open, and a reader then takes part in SQLite's locking as usual.

If they do not exist and cannot be made, every commit is in the main file, which SQLite can read as
`immutable`, with no locks. That is safe only while the file stays the same, and another user may
start writing at any time. So such a connection checks the file after each read, and fails rather
than return rows that it read from a changed file.
"""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ontology.disk import is_full

T = TypeVar("T")

SIDE_FILE_SUFFIXES = ("-wal", "-shm", "-journal")
_OPEN_ATTEMPTS = 3


class UnsafeRead(sqlite3.OperationalError):
    """Reading might give wrong data. The message says why, and holds no path."""


class ReadOnlyConnection(sqlite3.Connection):
    """A connection that serves one transaction only, since the files beside it come and go."""

    def cursor(self, factory: Any = None) -> Any:
        return super().cursor(_ReadOnlyCursor)


class _ReadOnlyCursor(sqlite3.Cursor):
    """A cursor that may outlive its connection, as that of an abandoned scan does."""

    def close(self) -> None:
        with suppress(sqlite3.ProgrammingError):
            super().close()


def is_writable(path: Path) -> bool:
    """Return whether this process may write, or else create, the database and its WAL files."""
    return all(_may_write(Path(f"{path}{suffix}")) for suffix in ("", "-wal", "-shm"))


def connect_read_only(path: Path, timeout: float) -> ReadOnlyConnection:
    """Open the database for reading, and create no file beside it."""
    for _ in range(_OPEN_ATTEMPTS - 1):
        # The last writer may close, and remove its WAL files, just as we open them.
        with suppress(sqlite3.OperationalError):
            return _open_read_only(path, timeout)
        time.sleep(0.01)
    return _open_read_only(path, timeout)


def explain_failure(error: Exception, path: Path) -> str | None:
    """Finish the sentence "The database ..." if the file or its disk caused the error."""
    if isinstance(error, UnsafeRead):
        return str(error)
    code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    if not code.startswith(("FULL", "IOERR", "CANTOPEN", "READONLY")):
        return None
    if os.path.lexists(path) and not os.access(path, os.R_OK):
        return "cannot be read: permission is denied. Ask for the right to read it"
    if not is_writable(path) and code != "FULL":
        verb = "written" if os.path.lexists(path) else "created"
        return (
            f"cannot be {verb}: it or its folder is read-only. Get the right to write there, or "
            "work on a copy of the project"
        )
    if is_full(path.parent):
        return "cannot be written: its disk is full. Free some space, and try again"
    if code == "FULL":
        return (
            "cannot be written: its disk, or that of the temporary folder, is full. "
            "Free some space, and try again"
        )
    if code in ("IOERR_WRITE", "IOERR_SHMSIZE", "IOERR_FSYNC", "IOERR_TRUNCATE"):
        return (
            "cannot be written: the disk refused. Check the space left, your quota, and any limit "
            "on the size of files"
        )
    return None


def _may_write(file: Path) -> bool:
    if os.access(file, os.W_OK):
        return True
    if not os.path.lexists(file):
        return os.access(file.parent, os.W_OK)
    return os.access(file, os.W_OK)  # Another process may have created it since the first look.


def _open_read_only(path: Path, timeout: float) -> ReadOnlyConnection:
    # Take the stamp first, so that it also detects a write while the other files are checked.
    stamp = _settled_stamp(path)
    wal, shm, journal = (_size_of(Path(f"{path}{suffix}")) for suffix in SIDE_FILE_SUFFIXES)
    uri = f"{path.as_uri()}?mode=ro"
    options: dict[str, Any] = {"uri": True, "isolation_level": None, "check_same_thread": False}
    if journal or (wal is not None and shm):
        locking = sqlite3.connect(uri, timeout, factory=ReadOnlyConnection, **options)
        try:
            locking.execute("PRAGMA schema_version").close()
        except sqlite3.Error:
            locking.close()
        else:
            return locking
    if wal or journal:
        raise UnsafeRead(
            "cannot be read: its latest changes are still in a -wal or -journal file, and SQLite "
            "cannot recover them in a folder that is read-only or full. Open the project once "
            "where it can be written"
        )
    unlocked = sqlite3.connect(f"{uri}&immutable=1", factory=_UnlockedConnection, **options)
    unlocked.path = path
    unlocked.stamp = stamp
    return unlocked


def _size_of(file: Path) -> int | None:
    try:
        return file.stat().st_size
    except OSError:
        return None


class _Stamp(NamedTuple):
    """What changes whenever a file is written or replaced."""

    inode: int
    size: int
    modified_ns: int


def _stamp_of(path: Path) -> _Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


def _settled_stamp(path: Path) -> _Stamp | None:
    """Return the file's stamp, once its clock has ticked so that any later write will alter it."""
    stamp = _stamp_of(path)
    if stamp is not None:
        has_whole_seconds = stamp.modified_ns % 10**9 == 0
        tick_seconds = 2.0 if has_whole_seconds else 0.02
        age_seconds = time.time() - stamp.modified_ns / 10**9
        if abs(age_seconds) < tick_seconds:
            time.sleep(tick_seconds - age_seconds)
    return stamp


class _UnlockedConnection(ReadOnlyConnection):
    """Reads the main file with no lock, and raises `UnsafeRead` once that file has changed."""

    path: Path
    stamp: _Stamp | None

    def cursor(self, factory: Any = None) -> Any:
        return sqlite3.Connection.cursor(self, _CheckedCursor)

    def execute(self, sql: str, parameters: Any = (), /) -> Any:
        return self.cursor().execute(sql, parameters)

    def backup(self, target: sqlite3.Connection, **options: Any) -> None:
        self.checked(partial(super().backup, target, **options))

    def checked(self, read: Callable[[], T]) -> T:
        """Return what `read` returns, if the file is still as it was when it was opened."""
        try:
            return read()
        finally:
            if _stamp_of(self.path) != self.stamp:
                raise UnsafeRead(
                    "was changed by another program during this read, which could not lock it in a "
                    "folder that is read-only or full. Try again"
                )


class _CheckedCursor(_ReadOnlyCursor):
    """Passes each read through its connection's check."""

    connection: _UnlockedConnection

    def execute(self, sql: str, parameters: Any = (), /) -> Any:
        return self.connection.checked(partial(super().execute, sql, parameters))

    def fetchone(self) -> Any:
        return self.connection.checked(super().fetchone)

    def fetchmany(self, size: int | None = 1) -> list[Any]:
        return self.connection.checked(partial(super().fetchmany, size))

    def fetchall(self) -> list[Any]:
        return self.connection.checked(super().fetchall)

    def __next__(self) -> Any:
        return self.connection.checked(super().__next__)
