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
    if _size_of(folder) + sum(_deleted_files(pid, folder).values()) > disk_mb * MB:
        raise LimitExceeded(
            f"The code filled its temporary folder, and was killed ([limits] uploads_mb = "
            f"{disk_mb:g}, in at most {_MOST_FILES:,} files). Delete files that it is done with."
        )
    with suppress(OSError):
        if Path(f"/proc/{pid}/task").stat().st_nlink > _MOST_THREADS:
            raise LimitExceeded(f"The code started over {_MOST_THREADS} threads, and was killed.")


def _size_of(folder: Path) -> float:
    """Endless if it cannot be measured, since the code decides that."""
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
    pending = [str(folder)]
    while pending:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield (status := entry.stat(follow_symlinks=False))
                    if stat.S_ISDIR(status.st_mode):
                        pending.append(entry.path)


def _deleted_files(pid: int, folder: Path) -> dict[int, float]:
    """Those that it keeps open still take space. Only Linux tells."""
    sizes: dict[int, float] = {}
    with suppress(OSError):
        mapped = _mapped_inodes(pid, folder)
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                    sizes[status.st_ino] = status.st_size
        if lost := mapped - sizes.keys():  # Their size cannot be learnt.
            sizes |= dict.fromkeys(lost & _mapped_inodes(pid, folder), inf)
    return sizes


def _mapped_inodes(pid: int, folder: Path) -> set[int]:
    lines, inside = Path(f"/proc/{pid}/maps").read_bytes().splitlines(), os.fsencode(folder.name)
    return {int(x.split()[4]) for x in lines if x.endswith(b"(deleted)") and inside in x}
