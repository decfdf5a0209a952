"""Merges a file that has changed both in the folder and in the project."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from functions.actions.diffs.comparison import read_planned
from functions.actions.diffs.inspector import MergedFile
from functions.sync.disk.errors import Waiting
from functions.sync.edits import Pull
from functions.sync.inclusion import has_changes
from functions.sync.other_changes import other_changes
from functions.sync.pulling import (
    PULL_FAILURES,
    Label,
    commit_pulls,
    pull_and_replace,
    record_failure,
)
from functions.sync.rounds import Round, sha256_of, upload
from functions.sync.steps import FileState
from ontology.errors import counted, listing
from ontology.history.folder_sync import MERGED
from ontology.media import Media
from ontology.store.records.sync_conflicts import ConflictPlace
from ontology.store.store import Store

_MERGED = "The project's changes, merged into the folder's version."
_UNCERTAIN = (
    "A sync was interrupted while it wrote this file, and the file has been edited since. Whether "
    "that edit began from the written version cannot be told."
)


def merge_file(round_: Round, state: FileState) -> FileState | None:
    """Merge both sides' changes into the project, or list a conflict.

    Return the file's new state if the merged version is now to be pushed.
    """
    known = round_.conflicts.get(state.path)
    if known and not known.is_blocked:
        sides = known.base, sha256_of(known.in_folder), sha256_of(known.in_project)
        if sides == (state.base, state.folder, state.project):
            # Its fingerprint may be new.
            round_.add_conflict(state, known.reason, known.places, known.other_changes)
            return None
    try:
        return _Merge(round_, round_.new_store(), state).run()
    except PULL_FAILURES as error:
        record_failure(round_, state, error)
        return None


@dataclass(frozen=True)
class _Merge:
    """The merge of one file. `store` holds its versions as uploads, all under the file's name."""

    round_: Round
    store: Store
    state: FileState

    def run(self) -> FileState | None:
        state = self.state
        theirs = self.round_.upload_from_folder(state, self.store.live)
        if (base := self._base(theirs)) is None:
            self.round_.add_conflict(state, _UNCERTAIN)
            return None
        versions = base, self._stored(state.project), theirs
        merged = self._merge(*versions)
        if merged.conflicts or merged.failure:
            self._add_conflict(versions, merged)
            return None
        result = self._upload(merged.data)
        pull = Pull(state, theirs)
        if result == theirs:
            commit_pulls(self.round_, self.store, [pull])
            return None
        label = Label(MERGED, " ".join([_MERGED, *merged.notes]))
        after = pull_and_replace(self.round_, self.store, pull, base, result, label)
        self.round_.merged[state.path] = "changed on both sides"
        self.round_.warnings += [f"{state.path}: {note}" for note in merged.notes]
        return after

    def _add_conflict(self, versions: tuple[Media, Media, Media], merged: MergedFile) -> None:
        places = [ConflictPlace(x.address, x.reason, x.ours, x.theirs) for x in merged.conflicts]
        others = other_changes(self.round_.inspector, self.store.live, versions, places)
        self.round_.add_conflict(self.state, _why_unmerged(places, merged.failure), places, others)

    def _base(self, theirs: Media) -> Media | None:
        """Return the version that the folder's file is an edit of, or None if that is unknown."""
        base = self._stored(self.state.base)
        if not self.state.is_base_uncertain:
            return base
        pushed = self._stored(self.state.recorded.pushing)
        has = partial(has_changes, self.round_.inspector, self.store.live, theirs)
        if has(base, pushed):
            return pushed
        return base if has(pushed, base) else None

    def _merge(self, base: Media, ours: Media, theirs: Media) -> MergedFile:
        read = partial(read_planned, self.store.live)
        merged = self.round_.inspector.merge(base, ours, theirs, read)
        if merged.may_succeed_later:
            raise Waiting(f"It has changed on both sides, and is not merged yet. {merged.failure}")
        return merged

    def _stored(self, sha256: str | None) -> Media:
        return self.round_.upload_stored(sha256, self.state, self.store.live)

    def _upload(self, data: bytes) -> Media:
        return upload(self.store.live, data, self.state.filename)


def _why_unmerged(places: Sequence[ConflictPlace], failure: str | None) -> str:
    if failure:
        return f"It was changed on both sides, and could not be merged. {failure}"
    addresses = list(dict.fromkeys(each.address for each in places))
    where = f"{counted(len(addresses), 'place')}: {listing(addresses, separator='; ')}"
    return f"It was changed on both sides, and could not be merged at {where}."
