"""Records that a refresh has withdrawn a stale proposal, and which proposal replaces it."""

import json
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from ontology.differences import Counterparts, unlike_counterparts
from ontology.plan import Change, Plan
from ontology.schema.model import Schema
from ontology.store.commit.idempotency import AlreadyDone
from ontology.store.db.tables import idempotency_keys, proposals, refreshes
from ontology.store.read.reader import Reader
from ontology.store.records.batches import BatchItem
from ontology.store.records.change_json import change_fields, change_from
from ontology.store.records.proposals import decide
from ontology.values import to_record


@dataclass(frozen=True)
class Withdrawal:
    """Withdraws a stale proposal, in the transaction that stores the one that replaces it.

    It is the `IdempotencyGuard` of that commit, so a proposal is replaced at most once, and never
    after it has been approved or rejected.
    """

    id: str
    plan: Plan
    """The stale proposal's whole plan."""
    batch: str | None
    """The batch that it is a part of."""
    by: str | None
    """Who asked for the refresh, or None for the owner."""
    schema: Schema
    item: BatchItem | None = None
    """The new proposal's place in a new batch, if a whole batch is being refreshed."""

    @property
    def fingerprint(self) -> str:
        return f"refresh:{self.id}"

    def check_unused(self, connection: sa.Connection) -> None:
        status = sa.select(proposals.c.status).where(proposals.c.id == self.id)
        if connection.scalar(status) != "proposed":
            raise AlreadyDone(None, "", [])
        if self.item:
            self.item.check_unused(connection)

    def spend(self, connection: sa.Connection, id: str | None, plan: Plan) -> None:
        decide(connection, self.id, "rejected", self.by, self._reason(id))
        if self.item:
            self.item.spend(connection, id, plan)
        unlike = unlike_counterparts(self.plan, plan, self.schema)
        row = {
            "id": self.id,
            "batch": self.batch,
            "new_id": id,
            "new_batch": self.item.batch if self.item else None,
            "changes": to_record([(_stored(x.old), _stored(x.new), x.ignored) for x in unlike]),
        }
        connection.execute(refreshes.insert().values(row))
        if id:  # A repeat of the original call now gets the new proposal's receipt.
            used = idempotency_keys.update().where(idempotency_keys.c.id == self.id)
            connection.execute(used.values(id=id))

    def _reason(self, new_id: str | None) -> str:
        """Return the reason, for a program that knows a withdrawal only as a rejection."""
        if new_id is None:
            return "It was stale, and was refreshed. On the newer data its action changes nothing."
        successor = f"batch {self.item.batch}" if self.item else f"proposal {new_id}"
        return f"It was stale, and was refreshed. The {successor} replaces it."


def counterparts_of(id: str, reader: Reader) -> list[Counterparts]:
    """Return how a proposal differs from the one that it replaces, whatever the user's grants."""
    if reader.lacks(refreshes):
        return []
    rows = reader.rows(sa.select(refreshes.c.changes).where(refreshes.c.new_id == id))
    return counterparts_from(rows[0].changes, reader) if rows else []


def counterparts_from(stored: str, reader: Reader) -> list[Counterparts]:
    """Return the changes that a row of the refreshes holds, whatever the user's grants."""

    def change(data: Any) -> Change | None:
        if data is None:
            return None
        kind, type_name, key, before, after = data
        return change_from(kind, type_name, key, before, after, reader)

    return [Counterparts(change(old), change(new), names) for old, new, names in json.loads(stored)]


def _stored(change: Change | None) -> tuple[Any, ...] | None:
    return None if change is None else change_fields(change)
