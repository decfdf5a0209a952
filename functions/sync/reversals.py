"""Warns when a save takes back a recent action's change, as when an older copy is saved over it."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

import sqlalchemy as sa

from functions.sync.disk.errors import Waiting
from functions.sync.first_bases import digest_in
from functions.sync.inclusion import has_changes
from functions.sync.rounds import Round
from functions.sync.steps import FileState
from ontology.history.folder_sync import SYNC
from ontology.store.db.tables import actions, changes
from ontology.values import to_record

_RECENT_VERSIONS = 4
_MOST_COMPARED = 20  # Each comparison takes about as long as a merge.


class _Edit(NamedTuple):
    """An action's replacement of a file, with the SHA-256 of both versions."""

    action: str
    id: str
    before: str
    after: str


def reversal_warnings(round_: Round, states: Sequence[FileState]) -> Iterator[str]:
    """Yield a warning for each pulled file that reverses the project's last edit of it."""
    edited = {each.path: each for each in states if each.folder and each.project}
    edits = _last_edits(round_, edited) if edited else {}
    compared = set(islice(edits, _MOST_COMPARED))
    for path, edit in edits.items():
        state = edited[path]
        if state.folder == edit.before or (path in compared and _reverses(round_, state, edit)):
            yield (
                f"{path} was saved without the change of the action {edit.action} ({edit.id}), so "
                "this reverses it. If an older copy was saved by mistake, apply that change again."
            )


def _last_edits(round_: Round, paths: Collection[str]) -> dict[str, _Edit]:
    """Return the last edit of each file that did not come from the folder, if it is recent."""
    c, by_key = changes.c, {to_record(path): path for path in paths}
    query = (
        sa.select(c.key, actions.c.action, actions.c.id, c.before, c.after)
        .join_from(changes, actions)
        .where(c.type == round_.live.type, c.key.in_(by_key), c.kind.in_(["create", "edit"]))
        .order_by(c.action_number)
    )
    recent: dict[str, deque[_Edit]] = defaultdict(partial(deque, maxlen=_RECENT_VERSIONS))
    for key, action, id, *sides in round_.store.live.rows(query):
        before, after = (digest_in(each, round_.live.property) for each in sides)
        if before and after:
            recent[by_key[key]].append(_Edit(action, id, before, after))
        elif after:
            recent.pop(by_key[key], None)  # Earlier edits were of another file under this name.
    return {path: x for path, edits in recent.items() for x in edits if x.action != SYNC}


def _reverses(round_: Round, state: FileState, edit: _Edit) -> bool:
    """Return whether the folder's file has lost the edit, and the project's has not."""
    reader = round_.new_store().live
    is_without_edit = partial(has_changes, round_.inspector, reader)
    with suppress(Waiting):  # The pull goes ahead without a warning.
        saved = round_.upload_from_folder(state, reader)
        before, after, held = (
            round_.upload_stored(each, state, reader)
            for each in (edit.before, edit.after, state.project)
        )
        return is_without_edit(saved, after, before) and not is_without_edit(held, after, before)
    return False
