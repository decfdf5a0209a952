"""Recognises that a path now holds another file, as when a name is used again or two are swapped.

Without this, the other file would seem to be an edit, and would get the first one's changes.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from functions.sync.rename_detection import Rename, are_alike
from functions.sync.rounds import Round
from functions.sync.steps import FileState
from functions.sync.word_counts import word_counts

MAY_BE_REPLACED = (
    "It was changed in the project, but the folder may now have another document under this name. "
    "If so, keep the folder's side, and make the change again in the right file."
)
_MOST_TEXTS_COMPARED = 10


def moves_by_identity(round_: Round, states: Sequence[FileState]) -> list[Rename]:
    """Return each synced file that is now at another of these paths, whatever is at its own."""
    homes: dict[str, list[FileState]] = defaultdict(list)
    for state in states:
        if state.seen.identity not in _identities(round_, state):
            homes[state.seen.identity].append(state)
    moves = []
    for old in states:
        if old.base and old.project and not _is_same_file(round_, old):
            found = [new for each in _identities(round_, old) for new in homes.pop(each, [])]
            if len(found) == 1 and not (old.folder and _is_backup(old.path, found[0].path)):
                moves.append(Rename(old, found[0]))
    return moves


def moved_to_waiting(round_: Round, states: Sequence[FileState]) -> set[str]:
    """Return the paths that hold another file, while their own waits under a new name."""
    if not (replaced := [each for each in states if is_replaced(round_, each)]):
        return set()
    waiting = set(map(round_.live.folder.identity, round_.waiting))
    return {each.path for each in replaced if _identities(round_, each) & waiting}


def doubtful_merges(round_: Round, states: Sequence[FileState]) -> set[str]:
    """Return the paths that the project has changed, and that may hold another document now."""
    known = {identity for each in states for identity in _identities(round_, each)}
    new_by_type = defaultdict(list)
    for state in states:
        if state.folder and not state.base:
            new_by_type[_suffix(state.path)].append(state)
    doubtful = set()
    for state in states:
        conflict = round_.conflicts.get(state.path)
        if not (state.base and state.folder) or state.project in (None, state.base, state.folder):
            continue
        if conflict and conflict.reason == MAY_BE_REPLACED and state.folder != state.base:
            doubtful.add(state.path)  # What raised the doubt has been synced since.
        elif is_replaced(round_, state) and (
            state.seen.identity in known
            or any(_successors(round_, state, new_by_type[_suffix(state.path)]))
        ):
            doubtful.add(state.path)
    return doubtful


def is_replaced(round_: Round, state: FileState) -> bool:
    """Return whether a path has new content in a new file, as after a save by Office too."""
    is_changed = bool(state.base) and state.folder not in (None, state.base)
    return is_changed and not _is_same_file(round_, state)


def _successors(round_: Round, old: FileState, new: Sequence[FileState]) -> Iterator[FileState]:
    """Yield the new files that are as likely to be a file's next version as what has its name."""
    new = [each for each in new if not _is_backup(old.path, each.path)]
    yield from (each for each in new if each.folder == old.base)
    if not new:
        return
    words_with = partial(word_counts, round_, old)
    before, namesake = words_with(old)
    lost = before.keys() - namesake.keys()
    if not lost:
        return
    for each in new[:_MOST_TEXTS_COMPARED]:
        _, words = words_with(each)
        has_lost_no_more = len(before.keys() - words.keys()) <= len(lost)
        if are_alike(before, words) and has_lost_no_more and not lost.isdisjoint(words):
            yield each


def _identities(round_: Round, state: FileState) -> set[str]:
    """Return the identities that the folder's file was last known by."""
    conflict = round_.conflicts.get(state.path)
    identities = {state.recorded.identity}
    # These two kinds of conflict may be about another file that has taken the name.
    if conflict and not conflict.is_blocked and conflict.reason != MAY_BE_REPLACED:
        identities.add(conflict.identity)
    return identities - {""}


def _is_same_file(round_: Round, state: FileState) -> bool:
    return state.seen.identity in _identities(round_, state)


def _is_backup(path: str, other: str) -> bool:
    """Return whether `other` has a name that a program gives the old file when it saves."""
    return _suffix(path) != _suffix(other) or (
        other.casefold().count("backup") > path.casefold().count("backup")
    )


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].casefold()
