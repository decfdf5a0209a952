"""Listens to what the operating system reports of changes in live folders."""

import threading
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path

import watchfiles

from functions.sync.disk.folder import Folder
from functions.sync.disk.in_use import LOCK_PREFIXES

_TICK_MS = 250
_QUIET_MS = 200
"""A save is several events, which are gathered until there has been none for this long."""
_LONGEST_GATHERING_MS = 2000
_LONGEST_PAUSE_TICKS = 240


def ticks(folders: Collection[Folder], stopping: threading.Event) -> Iterator[bool]:
    """Yield, a few times a second, whether a folder may have changed. End once `stopping` is set.

    The first tick comes once the folders are being watched. If they cannot be, as when the system's
    limit on watches is reached, the ticks go on without news, and watching is tried again after
    a pause that grows.
    """
    pause = 1
    while not stopping.is_set():
        try:
            yield from _until_a_folder_is_replaced(folders, stopping)
        except (OSError, RuntimeError):  # The second is for a name that is not UTF-8.
            pause = min(pause * 2, _LONGEST_PAUSE_TICKS)
            for _ in range(pause):
                if stopping.wait(_TICK_MS / 1000):
                    return
                yield False


def _until_a_folder_is_replaced(
    folders: Collection[Folder], stopping: threading.Event
) -> Iterator[bool]:
    """Watch the folders that exist, until one appears, goes or is mounted over."""
    watched = _identities(folders)
    events = watchfiles.watch(
        *watched,
        # With a filter, a database inside the folder could keep the ticks from ever coming.
        watch_filter=None,
        debounce=_LONGEST_GATHERING_MS,
        step=_QUIET_MS,
        stop_event=stopping,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        debug=False,  # It would print to standard output, which may carry MCP.
        force_polling=False,
        ignore_permission_denied=True,
    )
    with closing(events):
        for tick, changes in enumerate(events):
            if _identities(folders) != watched:
                return
            yield tick == 0 or any(
                _matters(folder, change, Path(path))
                for change, path in changes
                for folder in folders
            )


def _identities(folders: Collection[Folder]) -> dict[Path, tuple[int, int]]:
    """Return the device and inode of each folder that exists."""
    found = {}
    for folder in folders:
        with suppress(OSError):
            status = folder.root.stat()
            found[folder.root] = status.st_dev, status.st_ino
    return found


def _matters(folder: Folder, change: watchfiles.Change, path: Path) -> bool:
    """Return whether an event is about a file that is synced, or shows that one was closed."""
    if not path.is_relative_to(folder.root):
        return False
    if path.name.startswith(LOCK_PREFIXES):
        return change is watchfiles.Change.deleted
    return not folder.ignores(path.relative_to(folder.root).as_posix())
