"""Recognises which of the files that have left a folder are among those that have appeared."""

import hashlib
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from functions.sync.steps import FileState
from ontology.query.words import words_in
from ontology.store.records.sync_bases import Base

_EMPTY = hashlib.sha256().hexdigest()
_MOST_NAME_COMPARISONS = 10_000

Evidence = Callable[[Base, str], Hashable | None]
"""Gives, for a version of a file and its filename, a value that a rename would keep, or None."""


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
    has_similar_text: Callable[[Rename], bool],
) -> list[Rename]:
    """Pair the files, by the strongest evidence first. One with two equal matches gets neither."""
    olds = {each.state.path: each for each in vanished}
    news = {each.path: each for each in appeared}
    renames: list[Rename] = []

    def accept(found: Iterable[Rename]) -> None:
        for rename in found:
            renames.append(rename)
            del olds[rename.old.path], news[rename.new.path]

    for evidence in (_identity, _content_and_name, _content):
        accept(_unrivalled(_sharing(olds.values(), news.values(), evidence)))
    # Office saves a new file in place of the old, so an edited one has neither of those.
    accept(_unrivalled(_moved_with_their_folder(olds.values(), news, renames)))
    accept(filter(has_similar_text, _unrivalled(_with_related_names(list(olds.values()), news))))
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
        for value in {evidence(version, state.filename) for version in versions} - {None}:
            old_groups[value].append(state)
    new_groups: dict[Hashable, list[FileState]] = defaultdict(list)
    for state in news:
        new_groups[evidence(state.seen, state.filename)].append(state)
    for value, group in old_groups.items():
        if len(group) == len(new_groups[value]) == 1:
            yield Rename(group[0], new_groups[value][0])


def _identity(version: Base, _filename: str) -> Hashable | None:
    return version.identity or None


def _content_and_name(version: Base, filename: str) -> Hashable | None:
    return (version.sha256, filename) if version.sha256 else None


def _content(version: Base, _filename: str) -> Hashable | None:
    return None if version.sha256 == _EMPTY else version.sha256


def _moved_with_their_folder(
    olds: Iterable[Vanished], news: dict[str, FileState], known: Iterable[Rename]
) -> Iterator[Rename]:
    """Yield the files whose names have appeared where their former neighbours went."""
    destinations: dict[str, set[str]] = defaultdict(set)
    for old, new in known:
        destinations[posixpath.dirname(old.path)].add(posixpath.dirname(new.path))
    for old, _ in olds:
        folders = destinations[posixpath.dirname(old.path)]
        if len(folders) == 1 and (path := posixpath.join(*folders, old.filename)) in news:
            yield Rename(old, news[path])


def _with_related_names(olds: Sequence[Vanished], news: dict[str, FileState]) -> Iterator[Rename]:
    """Yield the pairs of one type of file in which one name has all the words of the other."""
    if len(olds) * len(news) > _MOST_NAME_COMPARISONS:
        return
    for old, _ in olds:
        old_words, old_suffix = _words_and_suffix(old.filename)
        for new in news.values():
            words, suffix = _words_and_suffix(new.filename)
            if suffix == old_suffix and (words <= old_words or old_words <= words):
                yield Rename(old, new)


def _words_and_suffix(filename: str) -> tuple[set[str], str]:
    stem, suffix = posixpath.splitext(filename.casefold())
    return set(words_in([stem])) or {stem}, suffix
