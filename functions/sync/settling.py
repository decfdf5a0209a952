"""Settles a conflict by keeping one side's version. The other stays in the history."""

from dataclasses import replace
from typing import Literal

from functions.sync.disk.errors import Waiting
from functions.sync.edits import Pull
from functions.sync.listing import version_of
from functions.sync.pulling import PULL_FAILURES, Label, commit_pulls, pull_and_replace, why_refused
from functions.sync.pushing import Push, push_files
from functions.sync.reconciling import current_scan, reconcile_paths
from functions.sync.rounds import Round, sha256_of
from functions.sync.steps import FileState
from functions.sync.survey import file_states
from ontology.errors import Refused
from ontology.history.folder_sync import SETTLED
from ontology.media import Media
from ontology.store.read.reader import Reader
from ontology.store.records.sync_conflicts import StoredConflict

Side = Literal["folder", "project"]

_OTHER_SIDE = {"folder": "project", "project": "folder"}


def settle(round_: Round, path: str, keep: Side, version: str | None) -> None:
    """Make both sides hold one side's version. Raise `Refused` if that cannot be done safely."""
    if (conflict := round_.conflicts.get(path)) is None:
        raise Refused(f"The conflict on {path} has just been settled, so nothing was changed.")
    state = next(file_states(round_, current_scan(round_, [path]), [path]), None)
    if state is None:
        why = round_.waiting.get(path, "The folder ignores this path.")
        raise Refused(f"{path} cannot be settled now, so nothing was changed. {why}")
    # Nobody has seen a newer version of the side that is given up, or of either if they were shown.
    changed = {
        "folder": state.folder != sha256_of(conflict.in_folder),
        "project": state.project != sha256_of(conflict.in_project),
    }
    is_unseen = any(has for side, has in changed.items() if version or side != keep)
    if is_unseen or version not in (None, version_of(conflict)):
        reconcile_paths(round_, [path])
        raise Refused(
            f"{path} has changed since its conflict was listed, so it was not settled. Look at the "
            "conflict again, if it is still open."
        )
    if state.folder == state.project:
        round_.agree({path: state.seen})
        return
    try:
        _keep(round_, state, keep)
    except PULL_FAILURES as error:
        raise Refused(f"{_why_unsettled(state, keep)} {why_refused(error)}") from None
    if round_.actions and (state.project if keep == "folder" else state.folder):
        round_.warnings.append(_what_was_dropped(conflict, keep, round_.actions[-1]))


def _keep(round_: Round, state: FileState, keep: Side) -> None:
    store = round_.new_store()
    pull = Pull(state, round_.upload_from_folder(state, store.live) if state.folder else None)
    note = (
        f"A conflict was settled by keeping the {keep}'s version. That dropped all of the "
        f"{_OTHER_SIDE[keep]}'s changes, even those that did not clash. Undo this action to get "
        f"the {_OTHER_SIDE[keep]}'s version back."
    )
    label = Label(SETTLED, note)
    if keep == "folder":
        commit_pulls(round_, store, [pull], label)
    elif state.folder in (None, state.base):
        push_files(round_, [Push(replace(state, recorded=state.seen))])
    else:
        base = _base_if_known(round_, state, store.live)
        push_files(round_, [Push(pull_and_replace(round_, store, pull, base, state.held, label))])


def _base_if_known(round_: Round, state: FileState, reader: Reader) -> Media | None:
    if state.base is None or state.is_base_uncertain:
        return None
    try:
        return round_.upload_stored(state.base, state, reader)
    except Waiting:
        return None


def _what_was_dropped(conflict: StoredConflict, keep: Side, action_id: str) -> str:
    others = conflict.other_changes
    dropped = others.in_project if keep == "folder" else others.in_folder
    also = f", with these changes that did not clash: {'; '.join(dropped)}" if dropped else ""
    return (
        f"{conflict.path}: the {_OTHER_SIDE[keep]}'s version was dropped{also}. To get that "
        f"version back, run `ontofn undo {action_id}`."
    )


def _why_unsettled(state: FileState, keep: Side) -> str:
    if keep == "folder":
        return f"The project cannot take the folder's side of {state.path}, so nothing was changed."
    return (
        f"{state.path} was left in the folder, since the history cannot take it, and it would be "
        "lost. If it is not wanted, move it out of the folder."
    )
