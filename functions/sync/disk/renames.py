"""Two kinds of rename that destroy nothing, and that `os` lacks."""

import ctypes
import errno
import os
from contextlib import suppress
from typing import NamedTuple

from functions.sync.disk.descriptors import status_of

_RENAME_NOREPLACE = 1
_RENAME_EXCHANGE = 2
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)
_libc = ctypes.CDLL(None, use_errno=True)


class Place(NamedTuple):
    """A name in an open folder."""

    folder: int
    name: str

    def exists(self) -> bool:
        return status_of(self.folder, self.name) is not None

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self.name, dir_fd=self.folder)


def rename(source: Place, target: Place) -> None:
    """Move a file, replacing any that is at the target."""
    os.rename(source.name, target.name, src_dir_fd=source.folder, dst_dir_fd=target.folder)


def exchange(first: Place, second: Place) -> bool:
    """Swap two files in one step. Return False, with nothing done, if the file system cannot."""
    return _renameat2(first, second, _RENAME_EXCHANGE)


def rename_if_free(source: Place, target: Place) -> bool:
    """Move a file. Return False, with nothing done, if the target's name is taken."""
    try:
        if not _renameat2(source, target, _RENAME_NOREPLACE):
            _link_and_remove(source, target)
    except FileExistsError:
        return False
    return True


def _link_and_remove(source: Place, target: Place) -> None:
    """Move a file by way of a hard link, which fails if the target exists."""
    try:
        os.link(
            source.name,
            target.name,
            src_dir_fd=source.folder,
            dst_dir_fd=target.folder,
            follow_symlinks=False,
        )
    except OSError as error:
        if error.errno not in (*_UNSUPPORTED, errno.EPERM):
            raise
        # Without hard links, all that can be done is to look just before the rename.
        if target.exists():
            raise FileExistsError from None
        rename(source, target)
    else:
        source.remove()


def _renameat2(source: Place, target: Place, flags: int) -> bool:
    """Call Linux's renameat2. Return False if the system or the file system lacks it."""
    if not hasattr(_libc, "renameat2"):
        return False
    names = os.fsencode(source.name), os.fsencode(target.name)
    if _libc.renameat2(source.folder, names[0], target.folder, names[1], flags) == 0:
        return True
    number = ctypes.get_errno()
    if number in _UNSUPPORTED:
        return False
    raise OSError(number, os.strerror(number))
