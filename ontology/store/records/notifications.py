"""The queue of notifications. Each joins it in the transaction of the event that it reports."""

import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import sqlalchemy as sa
from pydantic import TypeAdapter

from ontology.errors import OntologyError
from ontology.store.db.database import Database, retry_on_contention
from ontology.store.db.tables import batch_items, batches, proposals
from ontology.store.db.tables import notifications as queue
from ontology.store.records.events import Event, EventKind, combined

QUIET_SECONDS = 300
"""A group that has gained no event for this long is taken to have lost its process."""

_events = TypeAdapter(Event)


@dataclass(frozen=True)
class Notifier:
    """Queues a notification of each event for every receiver that wants it."""

    database: Database
    receivers: Mapping[EventKind, Collection[str]] = field(default_factory=dict)
    """The ids of the receivers of each kind of event."""
    on_queued: Callable[[], None] = lambda: None
    """Called once a notification that is ready to be sent has been committed."""
    group: str | None = None
    """If it is set, events wait for `end_group`, which makes one notification of each kind."""
    batch: str | None = None
    """The id that events get in place of their own."""

    def wants(self, kind: EventKind) -> bool:
        return bool(self.receivers.get(kind))

    def add(self, connection: sa.Connection, event: Event) -> None:
        """Queue the event in this connection's transaction."""
        event = replace(event, id=self.batch or event.id)
        for receiver in self.receivers.get(event.kind, ()):
            self._insert(connection, receiver, event, self.group)

    def end_group(self) -> None:
        """Make the group's events ready to be sent. If that fails, a sender does it later."""
        if self.group and self.receivers:
            with suppress(OntologyError):
                retry_on_contention(partial(self._combine, self.group))

    def end_abandoned_groups(self) -> None:
        """End each group whose process was stopped before it could do so.

        A batch of proposals cannot be reviewed until it has ended, so its group waits for that.
        """
        parts = batch_items.join(batches).join(proposals, proposals.c.id == batch_items.c.id)
        unfinished = sa.select(batches.c.id).select_from(parts).where(batches.c.closed_at.is_(None))
        query = sa.select(queue.c.group).where(queue.c.group.is_not(None)).group_by(queue.c.group)
        abandoned = query.having(
            sa.func.max(queue.c.due) < time.time(), queue.c.group.not_in(unfinished)
        )
        with self.database.reading() as connection:
            groups = connection.scalars(abandoned).all()
        for group in groups:
            replace(self, group=group).end_group()

    def _combine(self, group: str) -> None:
        removal = queue.delete().where(queue.c.group == group)
        with self.database.writing() as connection:
            alike = defaultdict(list)
            for receiver, text in connection.execute(
                removal.returning(queue.c.receiver, queue.c.event)
            ):
                event = _events.validate_json(text)
                alike[receiver, event.kind, event.decided_by].append(event)
            for (receiver, *_), events in alike.items():
                # It has no counts if an approver left some out, and all the rest was stale.
                if (event := combined(events)).counts:
                    self._insert(connection, receiver, event, None)
            self.database.commit(connection)

    def _insert(
        self, connection: sa.Connection, receiver: str, event: Event, group: str | None
    ) -> None:
        row = {
            "id": f"msg_{secrets.token_hex(12)}",
            "receiver": receiver,
            "group": group,
            "event": _events.dump_json(event).decode(),
            "due": time.time() + (QUIET_SECONDS if group else 0),
            "attempts": 0,
        }
        connection.execute(queue.insert(), row)
        if group is None:
            self.database.call_after_commit(connection, self.on_queued)


@dataclass(frozen=True)
class Notification:
    """A notification in the queue."""

    id: str
    event: Event
    due: float
    """When it is next to be tried, in seconds since the epoch."""
    attempts: int
    failure: str | None
    """Why its last attempt failed."""


@dataclass(frozen=True)
class ReceiverQueue:
    """The notifications that wait for one receiver. Several processes may send them at once."""

    database: Database
    receiver: str

    def next(self) -> Notification | None:
        """Return the notification that is due first."""
        query = sa.select(queue).where(self._is_ready).order_by(queue.c.due).limit(1)
        with self.database.reading() as connection:
            row = connection.execute(query).first()
        if row is None:
            return None
        event = _events.validate_json(row.event)
        return Notification(row.id, event, row.due, row.attempts, row.failure)

    def failures(self) -> list[str]:
        """Return the different reasons why the last attempts at the notifications failed."""
        query = sa.select(queue.c.failure).where(self._is_ready, queue.c.failure.is_not(None))
        with self.database.reading() as connection:
            return sorted(connection.scalars(query.distinct()))

    def count(self) -> int:
        query = sa.select(sa.func.count()).where(self._is_ready)
        with self.database.reading() as connection:
            return connection.execute(query).scalar_one()

    def claim(self, notification: Notification, seconds: float) -> bool:
        """Take a notification for an attempt, and return whether no other process got it first.

        Unless the attempt's outcome is recorded within `seconds`, it is due again.
        """
        attempts = notification.attempts
        untouched = queue.update().where(
            queue.c.id == notification.id, queue.c.attempts == attempts
        )
        due = time.time() + seconds
        return bool(self._run(untouched.values(due=due, attempts=attempts + 1)))

    def postpone(self, notification: Notification, seconds: float, failure: str) -> None:
        own = queue.update().where(queue.c.id == notification.id)
        self._run(own.values(due=time.time() + seconds, failure=failure))

    def remove(self, notification: Notification) -> None:
        self._run(queue.delete().where(queue.c.id == notification.id))

    @property
    def _is_ready(self) -> sa.ColumnElement[bool]:
        return (queue.c.receiver == self.receiver) & queue.c.group.is_(None)

    def _run(self, statement: sa.Update | sa.Delete) -> int:
        with self.database.autocommit() as connection:
            return connection.execute(statement).rowcount
