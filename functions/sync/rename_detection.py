"""Recognises which of the files that have left a folder are among those that have appeared."""

import hashlib
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from functions.sync.steps import FileState
from ontology.query.words import words_in
from ontology.store.records.sync_bases import Base

_EMPTY = hashlib.sha256().hexdigest()
_LEAST_SHARE_OF_WORDS = 0.8
_VERSION_MARK = re.compile(
    r"(?<![^\W_])(?:(?:v|ver|version|rev)[ .]?\d+(?:\.\d+)*"
    r"|draft|final|signed|revised|updated|edited|reviewed|approved)(?![^\W_])"
)

Evidence = Callable[[Base, FileState], Hashable | None]
"""Gives, for a version of a file and its state, a value that a rename would keep, or None."""


class Vanished(NamedTuple):
    """A file that has left its path, with each version that the folder may have had there last."""

    state: FileState
    versions: Sequence[Base]


class Rename(NamedTuple):
    """A file's state at the path that it left, and at the path that it has now."""

    old: FileState
    new: FileState


def find_renames(
    vanished: Iterable[Vanished],
    appeared: Iterable[FileState],
    present: Iterable[str],
    words_of: Callable[[FileState, FileState], tuple[Counter[str], Counter[str]]],
) -> list[Rename]:
    """Pair the files, by the strongest evidence first. One with two equal matches gets neither.

    `present` holds all the folder's paths. `words_of` counts the words in a pair's two files.
    """
    olds = {each.state.path: each for each in vanished}
    news = {each.path: each for each in appeared}
    renames: list[Rename] = []

    def accept(found: Iterable[Rename]) -> None:
        for rename in found:
            renames.append(rename)
            del olds[rename.old.path], news[rename.new.path]

    def sharing(evidence: Evidence) -> list[Rename]:
        return _unrivalled(_sharing(olds.values(), news.values(), evidence))

    accept(sharing(_identity))
    # Office saves a new file in place of the old, so an edited one has a new identity and content.
    moves = _folder_moves(renames, {posixpath.dirname(path) for path in present})
    accept(sharing(_content_and_name))
    accept(sharing(_content))
    accept(_unrivalled(_moved_with_their_folder(olds.values(), news, moves)))
    # Two contracts from one template are as alike as two versions of one, so the name must agree.
    accept(each for each in sharing(_folder_and_title) if are_alike(*words_of(*each)))
    # Each client's folder may hold a file of one name, with that client's words in it.
    accept(each for each in sharing(_title) if _has_only_grown(*words_of(*each)))
    return renames


def _unrivalled(matches: Iterable[Rename]) -> list[Rename]:
    """Return the matches whose two files have no other match."""
    distinct = {(each.old.path, each.new.path): each for each in matches}
    uses = Counter(path for pair in distinct for path in pair)
    return [each for (old, new), each in distinct.items() if uses[old] == uses[new] == 1]


def _sharing(
    olds: Iterable[Vanished], news: Iterable[FileState], evidence: Evidence
) -> Iterator[Rename]:
    """Yield the pairs of files that alone have some value of the evidence."""
    old_groups: dict[Hashable, list[FileState]] = defaultdict(list)
    for state, versions in olds:
        for value in {evidence(version, state) for version in versions} - {None}:
            old_groups[value].append(state)
    new_groups: dict[Hashable, list[FileState]] = defaultdict(list)
    for state in news:
        new_groups[evidence(state.seen, state)].append(state)
    for value, group in old_groups.items():
        if len(group) == len(new_groups[value]) == 1:
            yield Rename(group[0], new_groups[value][0])


def _identity(version: Base, _state: FileState) -> Hashable | None:
    return version.identity or None


def _content_and_name(version: Base, state: FileState) -> Hashable | None:
    return (version.sha256, state.filename) if version.sha256 else None


def _content(version: Base, _state: FileState) -> Hashable | None:
    return None if version.sha256 == _EMPTY else version.sha256


def _title(_version: Base, state: FileState) -> Hashable:
    """Return a file's type and the words of its name, without any such as "v2" or "final"."""
    stem, suffix = posixpath.splitext(state.filename.casefold())
    return suffix, *(words_in([_VERSION_MARK.sub(" ", stem)]) or [stem])


def _folder_and_title(version: Base, state: FileState) -> Hashable:
    return posixpath.dirname(state.path), _title(version, state)


def _folder_moves(renames: Iterable[Rename], in_use: Collection[str]) -> dict[str, str]:
    """Return the new path of each folder that is no longer `in_use`, if its files went to one."""
    destinations: dict[str, set[str]] = defaultdict(set)
    for old, new in renames:
        destinations[posixpath.dirname(old.path)].add(posixpath.dirname(new.path))
    return {x: new.pop() for x, new in destinations.items() if len(new) == 1 and x not in in_use}


def _moved_with_their_folder(
    olds: Iterable[Vanished], news: Mapping[str, FileState], moves: Mapping[str, str]
) -> Iterator[Rename]:
    """Yield the files whose names have appeared where their folders went."""
    for old, _ in olds:
        folder = moves.get(posixpath.dirname(old.path))
        if folder is not None and (path := posixpath.join(folder, old.filename)) in news:
            yield Rename(old, news[path])


def are_alike(old: Counter[str], new: Counter[str]) -> bool:
    """Return whether two files have most of their words in common."""
    shared = (old & new).total()
    return shared > 0 and shared >= _LEAST_SHARE_OF_WORDS * (old.total() + new.total()) / 2


def _has_only_grown(old: Counter[str], new: Counter[str]) -> bool:
    return old <= new and are_alike(old, new)
