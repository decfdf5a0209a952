"""Records each batch, and the status of each of its objects.

An item is marked done in the transaction of its own action, so none is ever applied twice.
"""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from ontology.errors import Cancelled, Refused, brief
from ontology.plan import Plan
from ontology.store.commit.idempotency import AlreadyDone, check_key_text
from ontology.store.db.chunks import chunks
from ontology.store.db.database import Contention, Database
from ontology.store.db.ids import is_id, new_id
from ontology.store.db.tables import batch_items as items
from ontology.store.db.tables import batches, proposals
from ontology.store.records.overviews import drop_own_overview
from ontology.store.records.summaries import store_summary
from ontology.values import to_record

_PAGE = 2000
_AT = items.c.batch == sa.bindparam("of"), items.c.position == sa.bindparam("at")
_OUTCOME = sa.select(items.c.status, items.c.id).where(*_AT)
# Locked, so that nothing joins a batch once a reviewer can see it.
_CLOSED = (
    sa.select(batches.c.closed_at)
    .where(batches.c.id == sa.bindparam("of"))
    .with_for_update(read=True)
)
_MARK = items.update().where(*_AT, items.c.status != "done")


@dataclass(frozen=True)
class BatchSpec:
    """Apply `action` with `parameters`, once for each key as the parameter `each`."""

    action: str
    user: str | None
    each: str
    parameters: dict[str, Any]

    def fingerprint(self, query: str | None) -> str:
        """Return the digest by which this batch, over the set with this query, is recognised."""
        call = json.dumps(
            [self.action, self.user, self.each, self.parameters, query], sort_keys=True
        )
        return hashlib.sha256(call.encode()).hexdigest()


@dataclass(frozen=True)
class BatchItem:
    """One object of a batch. It is the `IdempotencyGuard` of that object's action."""

    batch: str
    position: int
    key: Any

    @property
    def fingerprint(self) -> str:
        return f"{self.batch}:{self.position}"

    def check_unused(self, connection: sa.Connection) -> None:
        if (row := connection.execute(_OUTCOME, self._place).one()).status == "done":
            raise AlreadyDone(row.id, "", [])
        if connection.scalar(_CLOSED, self._place):
            raise Cancelled(f"The batch {self.batch} has been closed, and takes no more objects.")

    def spend(self, connection: sa.Connection, id: str | None, plan: Plan) -> None:
        marks = {"status": "done", "id": id, "error": None}
        if not connection.execute(_MARK, self._place | marks).rowcount:
            raise Contention("Another run of this batch got in first. Try again.")
        drop_own_overview(connection, self.batch)

    def fail(self, connection: sa.Connection, error: str) -> None:
        """Mark the item as failed, unless it was applied after all, as after a lost connection."""
        text = error.replace("\0", "").encode(errors="replace").decode()
        connection.execute(_MARK, self._place | {"status": "failed", "error": text})

    @property
    def _place(self) -> dict[str, Any]:
        return {"of": self.batch, "at": self.position}


@dataclass(frozen=True)
class Batch:
    """A batch as the database records it."""

    database: Database
    id: str
    spec: BatchSpec
    size: int
    is_closed: bool
    """A closed batch takes no further action, and so can be reviewed."""

    def open_items(self, positions: range) -> list[BatchItem]:
        """Return the items at these positions that are pending or have failed."""
        wanted = items.c.position.between(positions.start, positions.stop - 1)
        query = sa.select(items.c.position, items.c.key).order_by(items.c.position)
        rows = self._rows(query.where(wanted, items.c.status != "done"))
        return [BatchItem(self.id, position, json.loads(key)) for position, key in rows]

    def counts(self) -> dict[str, int]:
        """Count the items that are applied, proposed, rejected, unchanged, failed or pending."""
        done = sa.case((items.c.id.is_(None), "unchanged"), else_="applied")
        own = sa.case((items.c.status == "done", done), else_=items.c.status)
        joined = items.outerjoin(proposals, proposals.c.id == items.c.id)
        each = sa.select(sa.func.coalesce(proposals.c.status, own).label("status"))
        found = each.select_from(joined).where(items.c.batch == self.id).subquery()
        with self.database.reading() as connection:
            rows = connection.execute(sa.select(found, sa.func.count()).group_by(found.c.status))
            return dict(rows.all())

    def failures(self) -> dict[Any, str]:
        """Return the error of each failed item, by its object's key."""
        query = sa.select(items.c.key, items.c.error).where(items.c.status == "failed")
        return {json.loads(key): why for key, why in self._rows(query.order_by(items.c.position))}

    def waiting(self) -> dict[str, Any]:
        """Return the ids of the batch's waiting proposals, each with its object's key."""
        query = sa.select(items.c.id, items.c.key).join(proposals, proposals.c.id == items.c.id)
        rows = self._rows(query.where(proposals.c.status == "proposed").order_by(items.c.position))
        return {id: json.loads(key) for id, key in rows}

    def close(self) -> None:
        own = batches.update().where(batches.c.id == self.id, batches.c.closed_at.is_(None))
        with self.database.autocommit() as connection:
            connection.execute(own.values(closed_at=datetime.now(UTC)))

    def _rows(self, query: sa.Select[*tuple[Any, ...]]) -> Iterable[Any]:
        with self.database.reading() as connection:
            return connection.execute(query.where(items.c.batch == self.id)).all()


def is_undo_of(id: str) -> sa.ColumnElement[bool]:
    """Return the SQL condition for a batch that takes back the batch with this id."""
    return (batches.c.action == "undo") & (batches.c.parameters == json.dumps({"id": id}))


def find_batch(database: Database, id: str) -> Batch | None:
    if not is_id(id):
        return None
    with database.reading() as connection:
        row = connection.execute(sa.select(batches).where(batches.c.id == id)).first()
    return _batch(database, row) if row else None


def started_with_key(
    database: Database, spec: BatchSpec, query: str | None, key: str
) -> Batch | None:
    """Return the user's batch with this idempotency key, if there is one."""
    with database.reading() as connection:
        return _same_batch(database, connection, spec, query, key)


def start_batch(
    database: Database,
    spec: BatchSpec,
    query: str | None,
    keys: Callable[[], Iterable[Any]],
    key: str | None,
    summary: str | None = None,
) -> Batch:
    """Record a new batch with its objects' `keys`, or return the same batch if it has started.

    `query` defines the set of objects, and `key` is the idempotency key. A batch that has
    started keeps the summary that it began with.
    """
    with database.reading() as connection:
        if started := _same_batch(database, connection, spec, query, key):
            return started
    # Before the write lock is taken, since a query that searches files may write to their index.
    recorded_keys = [to_record(each) for each in keys()]
    with database.writing() as connection:
        if started := _same_batch(database, connection, spec, query, key):
            return started
        id = new_id()
        size = len(recorded_keys)
        values = vars(spec) | {"parameters": json.dumps(spec.parameters)}
        values |= {
            "fingerprint": spec.fingerprint(query),
            "size": size,
            "started_at": datetime.now(UTC),
        }
        connection.execute(batches.insert().values(id=id, key=key, **values))
        store_summary(connection, id, summary)
        numbered = ({"position": n, "key": each} for n, each in enumerate(recorded_keys))
        for page in chunks(numbered, _PAGE):
            connection.execute(items.insert().values(batch=id, status="pending"), page)
        database.commit(connection)
    return Batch(database, id, spec, size, is_closed=False)


def _same_batch(
    database: Database,
    connection: sa.Connection,
    spec: BatchSpec,
    query: str | None,
    key: str | None,
) -> Batch | None:
    """Return the user's batch with this key or, with no key, the same batch if it is still open."""
    fingerprint = spec.fingerprint(query)
    same = sa.select(batches).where(batches.c.user == spec.user)
    if key is None:
        is_open = batches.c.closed_at.is_(None)
        same = same.where(batches.c.key.is_(None), batches.c.fingerprint == fingerprint, is_open)
    else:
        same = same.where(batches.c.key == check_key_text(key))
    row = connection.execute(same).first()
    if row is None:
        return None
    if row.fingerprint != fingerprint:
        raise Refused(
            f"The key {brief(key)} was used for a batch with another action, parameters or set. "
            "Nothing was changed. Use a new key for a new batch."
        )
    return _batch(database, row)


def _batch(database: Database, row: sa.Row[Any]) -> Batch:
    spec = BatchSpec(row.action, row.user, row.each, json.loads(row.parameters))
    return Batch(database, row.id, spec, row.size, row.closed_at is not None)
