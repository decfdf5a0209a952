"""How far an applied action or batch has been undone, as one user may see it."""

import json
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import sqlalchemy as sa

from ontology.history.entries import Entry, EntrySummary, Undone, change_count, deserves_overview
from ontology.history.listing import Listing
from ontology.history.undoing.reversals import (
    mark_of,
    may_be_undone,
    reversals_of,
    standing,
    undo_tally,
)
from ontology.store.db.tables import actions, batch_items, batches, proposals
from ontology.store.read.reader import Reader
from ontology.store.records.batches import is_undo_of

if TYPE_CHECKING:
    from ontology.history.log import Log

MOST_LISTED = 200
_MOST_KNOWN_STATES = 1000


@dataclass(frozen=True)
class UndoState:
    """What undos have done to an entry. It is empty if none has touched it."""

    mark: Undone | None = None
    undone_count: int = 0
    remaining_count: int = 0
    remaining: list[str] = field(default_factory=list)
    """The ids of the latest few of its actions that are not undone now, the latest first."""
    latest: str | None = None
    """The id of the last action that undid or redid some of it."""


class Failure(NamedTuple):
    """Why an action could not be undone, as it was said to the user who tried."""

    user: str | None
    reason: str


_known_states: dict[Hashable, UndoState] = {}


def undo_state(log: "Log", entry: Entry) -> UndoState:
    """Return the state of an entry. Of a batch, it covers only the actions that the user sees.

    That of a large batch is slow to work out, so it is remembered until the next undo.
    """
    reader = log.reader
    if entry.status != "applied":
        return UndoState()
    if entry.batch != entry.id:
        return _state_of([entry.id], reader)
    if not deserves_overview(entry):
        return _state_of_batch(log, entry)
    user = reader.access.user
    key = entry.id, user and user.name, change_count(entry), undo_tally(reader)
    if (state := _known_states.get(key)) is None:
        if len(_known_states) >= _MOST_KNOWN_STATES:
            _known_states.clear()
        state = _known_states[key] = _state_of_batch(log, entry)
    return state


def _state_of_batch(log: "Log", batch: Entry) -> UndoState:
    if not may_be_undone(log.reader, batch.id):
        return UndoState()
    ids = applied_parts(log.reader, batch.id)
    state = _state_of(ids, log.reader)
    if state.mark is None or sees_every_change(batch, log.reader):
        return state
    shown = log.shown_among(ids)
    return _state_of([id for id in ids if id in shown], log.reader)


def _state_of(ids: list[str], reader: Reader) -> UndoState:
    reversals = reversals_of(reader, ids)
    if (mark := mark_of(ids, reversals)) is None:
        return UndoState()
    left = standing(ids, reversals)
    latest = max(reversals.values(), key=lambda each: each.number)
    return UndoState(mark, len(ids) - len(left), len(left), left[:MOST_LISTED], latest.id)


def with_marks(entries: list[Entry], reader: Reader) -> list[Entry]:
    """Return the entries, with `undone` set in those of single actions."""
    reversals = reversals_of(reader, [each.id for each in entries])
    marks = (mark_of([each.id], reversals) for each in entries)
    return [replace(x, undone=mark) if mark else x for x, mark in zip(entries, marks, strict=True)]


def actions_of(entry: Entry, *columns: sa.ColumnElement[Any]) -> sa.Select[*tuple[Any, ...]]:
    """Return a query for these columns of the entry's action, or of its batch's actions."""
    query = sa.select(*columns).select_from(actions)
    if entry.batch != entry.id:
        return query.where(actions.c.id == entry.id)
    return query.join(batch_items, batch_items.c.id == actions.c.id).where(
        batch_items.c.batch == entry.id
    )


def sees_every_change(entry: Entry, reader: Reader) -> bool:
    """Return whether no change of an applied entry is hidden from the user, without loading any."""
    user = reader.access.user
    # Others than the submitter get the parameters only if they see every change.
    if user is None or (user.name != entry.user and entry.parameters is not None):
        return True
    tally = actions_of(entry, actions.c.counts, sa.func.count()).group_by(actions.c.counts)
    totals = (
        n * sum(x.values()) for text, n in reader.rows(tally) for x in json.loads(text).values()
    )
    return sum(entry.counts.values()) == sum(totals)


def applied_parts(reader: Reader, batch: str) -> list[str]:
    """Return the ids of a batch's applied actions, the latest first."""
    query = sa.select(actions.c.id).join(batch_items, batch_items.c.id == actions.c.id)
    query = query.where(batch_items.c.batch == batch).order_by(actions.c.number.desc())
    return [id for (id,) in reader.rows(query)]


def failed_undos(reader: Reader, batch: str) -> dict[str, Failure]:
    """Return the failures in a batch of undos, by the id of each action. No grant applies."""
    c = batch_items.c
    query = sa.select(c.key, batches.c.user, c.error).join_from(batch_items, batches)
    rows = reader.rows(query.where(c.batch == batch, c.status == "failed").order_by(c.position))
    return {json.loads(key): Failure(user, error) for key, user, error in rows}


def last_attempt(reader: Reader, batch: str) -> str | None:
    """Return the id of the latest batch that set out to undo this one, or None."""
    query = sa.select(batches.c.id).where(is_undo_of(batch)).order_by(batches.c.started_at.desc())
    return next((id for (id,) in reader.rows(query.limit(1))), None)


def taken_back_by(
    log: "Log", entry: EntrySummary, at_hand: Iterable[EntrySummary] = ()
) -> EntrySummary | None:
    """Return the action or batch that an applied undo takes back, if the user may see it.

    It is not read again if it is among the entries `at_hand`.
    """
    if entry.action != "undo" or entry.status != "applied":
        return None
    is_batch = entry.batch == entry.id
    table = batches if is_batch else actions
    [(parameters,)] = log.reader.rows(sa.select(table.c.parameters).where(table.c.id == entry.id))
    id = json.loads(parameters)["id"]
    if found := next((each for each in at_hand if each.id == id), None):
        return found
    if is_batch:
        return log.brief(id)
    return next(Listing(log).where(actions.c.id == id).entries(), None)


def waiting_undo(reader: Reader, entry: Entry) -> str | None:
    """Return the id of a waiting proposal or batch that would undo the entry, or None."""
    c = proposals.c
    if entry.batch == entry.id:
        query = sa.select(batches.c.id).join(batch_items).join(proposals, c.id == batch_items.c.id)
        query = query.where(is_undo_of(entry.id))
    else:
        query = sa.select(c.id).where(c.plan.contains(f'"parameters":{{"id":"{entry.id}"'))
    rows = reader.rows(query.where(c.status == "proposed", c.action == "undo").limit(1))
    return rows[0].id if rows else None
