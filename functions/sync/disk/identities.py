"""Identities, which stay with a file when it is renamed or saved in place."""

import ctypes
import os
import struct

_AT_EMPTY_PATH = 0x1000
_STATX_BTIME = 0x800
_STATX_BYTES = 256
_STATX_MASK_AND_BTIME = struct.Struct("=I76xqI")
_libc = ctypes.CDLL(None)


def identity(descriptor: int) -> str:
    """Return an open file's inode with its time of birth, or "" if the file system keeps none.

    The inode alone would not do, as a new file often gets that of one that was just deleted.
    """
    status = os.fstat(descriptor)
    born = getattr(status, "st_birthtime", None) or _birth_on_linux(descriptor)
    return f"{status.st_ino}:{born}" if born else ""


def _birth_on_linux(descriptor: int) -> int | None:
    if not hasattr(_libc, "statx"):
        return None
    reply = ctypes.create_string_buffer(_STATX_BYTES)
    if _libc.statx(descriptor, b"", _AT_EMPTY_PATH, _STATX_BTIME, reply) != 0:
        return None
    mask, seconds, nanoseconds = _STATX_MASK_AND_BTIME.unpack_from(reply)
    return int(seconds * 10**9 + nanoseconds) if mask & _STATX_BTIME else None
