"""Recognises which of the files that have left a folder are among those that have appeared."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from functions.sync.steps import FileState
from ontology.store.records.sync_bases import Base

_EMPTY = hashlib.sha256().hexdigest()

Evidence = Callable[[Base, str], Hashable | None]
"""Gives, for a version of a file and its filename, a value that a rename would keep, or None."""


class Rename(NamedTuple):
    """A file's state at the path that it left, and at the path that it has now."""

    old: FileState
    new: FileState


def find_renames(vanished: Iterable[FileState], appeared: Iterable[FileState]) -> list[Rename]:
    """Pair the files that are certainly the same. A file with two equal matches gets none."""
    olds = {each.path: each for each in vanished}
    news = {each.path: each for each in appeared}
    renames = []
    for evidence in (_identity, _content_and_name, _content):
        for rename in list(_unique_pairs(olds.values(), news.values(), evidence)):
            renames.append(rename)
            del olds[rename.old.path], news[rename.new.path]
    return renames


def _unique_pairs(
    olds: Iterable[FileState], news: Iterable[FileState], evidence: Evidence
) -> Iterator[Rename]:
    groups: dict[Hashable, tuple[list[FileState], list[FileState]]] = defaultdict(lambda: ([], []))
    for old in olds:
        pushed = Base(old.recorded.pushing)  # The folder may have had this version last.
        for value in {evidence(version, old.filename) for version in (old.recorded, pushed)}:
            groups[value][0].append(old)
    for new in news:
        groups[evidence(new.seen, new.filename)][1].append(new)
    groups.pop(None, None)
    pairs = [Rename(a[0], b[0]) for a, b in groups.values() if len(a) == len(b) == 1]
    yield from {each.old.path: each for each in pairs}.values()


def _identity(version: Base, _filename: str) -> Hashable | None:
    return version.identity or None


def _content_and_name(version: Base, filename: str) -> Hashable | None:
    return version.sha256 and (version.sha256, filename)


def _content(version: Base, _filename: str) -> Hashable | None:
    return None if version.sha256 == _EMPTY else version.sha256
