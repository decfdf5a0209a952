"""Opens files and folders one name at a time, so that no link is ever followed."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader

from functions.sync.disk.errors import Forbidden

NOT_A_FILE = "In the folder, that path is a link, a folder or a special file. Choose another."
NOT_A_FOLDER = "The path leads through a link or a file, not a real folder. Choose another."


@contextmanager
def opened(name: str, flags: int, parent: int | None = None, mode: int = 0o666) -> Iterator[int]:
    """Yield a descriptor of a name in the open folder `parent`, and close it afterwards."""
    descriptor = os.open(name, flags, mode, dir_fd=parent)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def open_subfolder(parent: int, name: str) -> Iterator[int]:
    """Yield a descriptor of a subfolder. Raise `Forbidden` if it is a link or a file."""
    try:
        descriptor = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    except OSError as error:
        if error.errno in (errno.ELOOP, errno.ENOTDIR):
            raise Forbidden(NOT_A_FOLDER) from error
        raise
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def open_file(parent: int, name: str) -> Iterator[BufferedReader]:
    """Yield a file, open for reading. Raise `Forbidden` unless it is a regular one."""
    # Checked first, because merely opening a device can have an effect.
    _check_regular(os.lstat(name, dir_fd=parent))
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY
    with opened(name, flags, parent) as descriptor:
        _check_regular(os.fstat(descriptor))
        with open(descriptor, "rb", closefd=False) as file:
            yield file


def status_of(parent: int, name: str) -> os.stat_result | None:
    """Return the status of a name itself, not of what it links to, or None if it is absent."""
    try:
        return os.lstat(name, dir_fd=parent)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENAMETOOLONG):
            return None
        raise


def sync_folder(folder: int) -> None:
    """Make a folder's list of names durable, on a file system that can."""
    try:
        os.fsync(folder)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise


def _check_regular(status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise Forbidden(NOT_A_FILE)
