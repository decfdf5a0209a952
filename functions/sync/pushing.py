"""Writes the project's changes to a folder."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from functions.sync.disk.errors import Forbidden, Waiting
from functions.sync.disk.fingerprints import UNKNOWN
from functions.sync.recorder import Recorder
from functions.sync.rounds import Round
from functions.sync.steps import FileState, describe_change
from ontology.store.db.chunks import chunks
from ontology.store.records.sync_bases import DELETION, Base

_FILES_PER_TRANSACTION = 100


class Push(NamedTuple):
    """A file to write or delete or, with `old`, to move there from that one's path."""

    state: FileState
    old: FileState | None = None

    @property
    def states(self) -> list[FileState]:
        return [self.state, self.old] if self.old else [self.state]

    @property
    def is_deletion(self) -> bool:
        return self.state.project is None

    @property
    def detail(self) -> str:
        if self.old:
            return f"renamed from {self.old.path}"
        return describe_change(self.state.folder, self.state.project)


def as_pushes(states: Iterable[FileState]) -> list[Push]:
    """Return the pushes in a safe order. A deletion and an equal new file become one move.

    Deletions come first, since a new file may need a deleted one's name, or that of its folder.
    """
    states = list(states)
    deleted: dict[str | None, list[FileState]] = defaultdict(list)
    for state in reversed(states):
        if state.project is None:
            deleted[state.folder].append(state)
    moves, writes = [], []
    for state in (each for each in states if each.project):
        equals = deleted[state.project]
        if state.folder is None and equals and not _is_nested(state.path, equals[-1].path):
            moves.append(Push(state, equals.pop()))
        else:
            writes.append(Push(state))
    return [*(Push(each) for alike in deleted.values() for each in alike), *moves, *writes]


def _is_nested(first: str, second: str) -> bool:
    """Return whether one path is a folder of the other, so that no move leads between them."""
    return first.startswith(f"{second}/") or second.startswith(f"{first}/")


def push_files(round_: Round, pushes: Sequence[Push]) -> None:
    """Make these changes in the folder. One that cannot be made holds up no other."""
    for chunk in chunks(pushes, _FILES_PER_TRANSACTION):
        if round_.recorder:
            bases = _carry_out(round_, round_.recorder, chunk)
        else:
            bases = {state.path: Base(state.project) for push in chunk for state in push.states}
        round_.agree(bases)
        for push in chunk:
            if push.state.path in bases and push.state.path not in round_.merged:
                round_.pushed[push.state.path] = push.detail
        round_.advance(len(chunk))


def _carry_out(round_: Round, recorder: Recorder, pushes: list[Push]) -> dict[str, Base]:
    """Change the folder, and return the new bases of the files that were changed.

    Each push is announced in its base first. After a kill, that tells the next round that the
    folder's file may be the project's own version, or an edit of it.
    """
    states = [state for push in pushes for state in push.states]
    recorder.announce({x.path: x.seen._replace(pushing=x.project or DELETION) for x in states})
    bases: dict[str, Base] = {}
    for push in pushes:
        try:
            bases |= _change_folder(round_, push)
        except Waiting as error:
            _record_failure(round_, push, error)
    if unchanged := {state.path: state.seen for state in states if state.path not in bases}:
        recorder.withdraw(unchanged)
    return bases


def _change_folder(round_: Round, push: Push) -> dict[str, Base]:
    """Make one push, and return the new bases of its paths."""
    folder, state = round_.live.folder, push.state
    bases = {each.path: Base() for each in push.states}
    if state.project is None:
        folder.delete(state.path, str(state.folder))
        return bases
    if push.old:
        folder.move(push.old.path, state.path, state.project)
        fingerprint = UNKNOWN
    else:
        content = round_.read_stored(state.project, state.filename)
        fingerprint = folder.write(state.path, content, state.folder)
    return bases | {state.path: Base(state.project, fingerprint, folder.identity(state.path))}


def _record_failure(round_: Round, push: Push, error: Waiting) -> None:
    if isinstance(error, Forbidden):
        reason = f"The project's change cannot be made in the folder. {error.reason}"
        round_.add_conflict(push.state, reason, is_blocked=True)
    else:
        round_.waiting[push.state.path] = error.reason
    if push.old:
        round_.waiting[push.old.path] = f"It is to become {push.state.path}, which is held up."
