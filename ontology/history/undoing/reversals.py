"""Works out which actions have been undone, and which have been redone by undoing an undo."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from ontology.history.entries import Undone
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import IS_UNDO, UNDONE_ID, actions, batch_items
from ontology.store.read.reader import Reader

_UNDOS = sa.select(actions.c.id, actions.c.number, UNDONE_ID.label("undone_id")).where(IS_UNDO)


@dataclass(frozen=True)
class Reversal:
    """The latest undo that bears on an action."""

    id: str
    number: int
    is_redo: bool
    """Whether it put the action's changes back, rather than take them out."""


def reversals_of(reader: Reader, ids: Collection[str]) -> dict[str, Reversal]:
    """Return the latest reversal of each of these actions that has one. No grant applies.

    An action, its undos, and their undos in turn all change the same values back and forth. So
    the latest of them says, for every one, whether its changes stand.
    """
    originals = _originals(reader, ids)
    # For each action of a chain: its original, and whether it is the reverse of that.
    places = {id: (id, False) for id in originals}
    latest: dict[str, sa.Row[Any]] = {}
    level: Collection[str] = originals
    while undos := list(_undos_where(reader, UNDONE_ID, level)):
        for undo in undos:
            original, is_reverse = places[undo.undone_id]
            places[undo.id] = original, not is_reverse
            if original not in latest or undo.number > latest[original].number:
                latest[original] = undo
        level = [each.id for each in undos]
    return {
        id: Reversal(last.id, last.number, is_redo=places[last.id] == places[id])
        for id in ids
        if (last := latest.get(places[id][0])) and last.id != id
    }


def standing(ids: Collection[str], reversals: dict[str, Reversal]) -> list[str]:
    """Return those of these actions that are not undone now, in the same order."""
    return [id for id in ids if id not in reversals or reversals[id].is_redo]


def mark_of(ids: Collection[str], reversals: dict[str, Reversal]) -> Undone | None:
    """Return how far an action, or the actions of a batch, have been undone."""
    if reversals.keys().isdisjoint(ids):
        return None
    if not (left := standing(ids, reversals)):
        return "undone"
    return "redone" if len(left) == len(ids) else "partly undone"


def undo_tally(reader: Reader) -> tuple[int, str | None]:
    """Return how many undos there are, and the id of the latest. Any new undo changes that."""
    latest = sa.select(actions.c.id).where(IS_UNDO).order_by(actions.c.number.desc()).limit(1)
    query = sa.select(sa.func.count(), latest.correlate(None).scalar_subquery()).where(IS_UNDO)
    count, id = reader.rows(query)[0]
    return count, id


def may_be_undone(reader: Reader, batch: str) -> bool:
    """Return False if it is quick to tell that no action of a batch has been undone."""
    if not reader.rows(_UNDOS.limit(1)):
        return False
    is_member = sa.exists().where(batch_items.c.id == actions.c.id, batch_items.c.batch == batch)
    members = sa.select(sa.func.min(actions.c.number)).join_from(
        batch_items, actions, actions.c.id == batch_items.c.id
    )
    first = members.where(batch_items.c.batch == batch).correlate(None).scalar_subquery()
    return bool(reader.rows(_UNDOS.where(actions.c.number > first, ~is_member).limit(1)))


def _originals(reader: Reader, ids: Collection[str]) -> set[str]:
    """Return the action that began the chain of each of these. One that is no undo is its own."""
    originals: set[str] = set()
    while ids:
        undone = {each.id: each.undone_id for each in _undos_where(reader, actions.c.id, ids)}
        originals.update(id for id in ids if id not in undone)
        ids = set(undone.values())
    return originals


def _undos_where(
    reader: Reader, column: sa.ColumnElement[Any], ids: Collection[str]
) -> Iterator[sa.Row[Any]]:
    for some in chunks(ids, MOST_PARAMETERS):
        yield from reader.rows(_UNDOS.where(column.in_(some)))
