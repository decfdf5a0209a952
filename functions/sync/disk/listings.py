"""Remembers the names in folders, so that adding many files to one does not list it each time."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from functions.sync.disk.names import folded


@dataclass
class _Listing:
    """The names in one folder by their folded form, as they were when it was last modified."""

    modified_ns: int
    names: defaultdict[str, list[str]]


class Listings:
    """The names in some open folders. A folder is listed again once someone has changed it."""

    def __init__(self) -> None:
        self._by_folder: dict[tuple[int, int], _Listing] = {}

    def spellings(self, folder: int, name: str) -> Sequence[str]:
        """Return the names in a folder that equal this one, apart from case and normalisation."""
        status = os.fstat(folder)
        listing = self._by_folder.get((status.st_dev, status.st_ino))
        if listing is None or listing.modified_ns != status.st_mtime_ns:
            listing = _Listing(status.st_mtime_ns, defaultdict(list))
            for each in os.listdir(folder):
                listing.names[folded(each)].append(each)
            self._by_folder[status.st_dev, status.st_ino] = listing
        return listing.names.get(folded(name), ())

    def note_added(self, folder: int, name: str) -> None:
        """Record that we have added a name to a folder, just after asking for its spellings."""
        status = os.fstat(folder)
        if listing := self._by_folder.get((status.st_dev, status.st_ino)):
            listing.names[folded(name)].append(name)
            listing.modified_ns = status.st_mtime_ns

    def clear(self) -> None:
        self._by_folder.clear()
