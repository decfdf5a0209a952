"""Tells whether a disk is full, and words the error for a temporary folder with no space."""

import errno
import shutil
from pathlib import Path

_NO_SPACE_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NEARLY_NOTHING_BYTES = 64 * 1024


def is_out_of_space(error: OSError) -> bool:
    """Return whether a write failed on a full disk, a quota, or the limit on a file's size."""
    return error.errno in _NO_SPACE_ERRNOS


def is_full(place: Path | int) -> bool:
    """Return whether the disk that holds a path, or an open file, has next to no space left."""
    try:
        return shutil.disk_usage(place).free < _NEARLY_NOTHING_BYTES
    except OSError:
        return False


def temporary_folder_failure(error: OSError) -> str:
    """Say why the temporary folder cannot be written. Any user may see this: it has no path."""
    return (
        f"The temporary folder cannot be written: {error.strerror}. Free some space there, or set "
        "TMPDIR to another folder."
    )
