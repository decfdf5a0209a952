"""Measures what the kernel cannot limit without namespaces: a folder's size, and threads."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from pathlib import Path

from functions.execution.sandbox.backend import MB
from ontology.errors import LimitExceeded

_MOST_FILES = 50_000
_MOST_THREADS = 1000


def check_usage(pid: int, folder: Path, disk_mb: float) -> None:
    """Raise `LimitExceeded` if a process has filled its folder or started too many threads."""
    if _size_of(folder) + sum(_deleted_files(pid, folder).values()) > disk_mb * MB:
        raise LimitExceeded(
            f"The code filled its temporary folder, and was killed ([limits] uploads_mb = "
            f"{disk_mb:g}, in at most {_MOST_FILES:,} files). Delete files that it is done with."
        )
    with suppress(OSError):
        if Path(f"/proc/{pid}/task").stat().st_nlink > _MOST_THREADS:
            raise LimitExceeded(f"The code started over {_MOST_THREADS} threads, and was killed.")


def _size_of(folder: Path) -> float:
    """Return the bytes in a folder, or infinity if it has too many files or cannot be read.

    Confined code controls the folder, so making it unmeasurable must not escape the limit.
    """
    size = 0
    try:
        for count, each in enumerate(_entries(folder)):
            size += each.st_size
            if count > _MOST_FILES:
                return inf
    except OSError:
        return inf
    return size


def _entries(folder: Path) -> Iterator[os.stat_result]:
    """Yield the status of everything under a folder, skipping what is deleted meanwhile."""
    pending = [str(folder)]
    while pending:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    yield status
                    if stat.S_ISDIR(status.st_mode):
                        pending.append(entry.path)


def _deleted_files(pid: int, folder: Path) -> dict[int, float]:
    """Return the size, by inode, of each deleted file that a process has open or mapped.

    Such files still take space. Only Linux reports them, so elsewhere the result is empty.
    """
    sizes: dict[int, float] = {}
    with suppress(OSError):
        mapped = _mapped_inodes(pid, folder)
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                    sizes[status.st_ino] = status.st_size
        if lost := mapped - sizes.keys():  # Mapped but closed, so their size is unknown.
            sizes |= dict.fromkeys(lost & _mapped_inodes(pid, folder), inf)
    return sizes


def _mapped_inodes(pid: int, folder: Path) -> set[int]:
    """Return the inodes of the folder's deleted files that a process has mapped into memory."""
    lines = Path(f"/proc/{pid}/maps").read_bytes().splitlines()
    name = os.fsencode(folder.name)
    return {int(line.split()[4]) for line in lines if line.endswith(b"(deleted)") and name in line}
