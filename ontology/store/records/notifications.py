"""The queue of notifications. Each joins it in the transaction of the event that it reports."""

import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from ontology.errors import OntologyError
from ontology.store.db.database import Database, retry_on_contention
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
        """End each group whose process was stopped before it could do so."""
        query = sa.select(queue.c.group).where(queue.c.group.is_not(None)).group_by(queue.c.group)
        with self.database.reading() as connection:
            groups = connection.scalars(query.having(sa.func.max(queue.c.due) < time.time())).all()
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
                self._insert(connection, receiver, combined(events), None)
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
        found = self._first(sa.select(queue).order_by(queue.c.due))
        return _notification(found) if found else None

    def last_failed(self) -> Notification | None:
        """Return the most recent of the notifications that have been tried."""
        tried = sa.select(queue).where(queue.c.attempts > 0)
        found = self._first(tried.order_by(queue.c.attempts, queue.c.due.desc()))
        return _notification(found) if found else None

    def count(self) -> int:
        found = self._first(sa.select(sa.func.count()).select_from(queue))
        return found[0] if found else 0

    def claim(self, notification: Notification, seconds: float, failure: str) -> bool:
        """Take a notification for an attempt, and return whether no other process got it first.

        Unless the attempt's outcome is recorded within `seconds`, it counts as this failure.
        """
        attempts = notification.attempts
        untouched = queue.update().where(
            queue.c.id == notification.id, queue.c.attempts == attempts
        )
        due = time.time() + seconds
        return bool(self._run(untouched.values(due=due, attempts=attempts + 1, failure=failure)))

    def postpone(self, notification: Notification, seconds: float, failure: str) -> None:
        own = queue.update().where(queue.c.id == notification.id)
        self._run(own.values(due=time.time() + seconds, failure=failure))

    def remove(self, notification: Notification) -> None:
        self._run(queue.delete().where(queue.c.id == notification.id))

    def _first(self, query: sa.Select[*tuple[Any, ...]]) -> sa.Row[Any] | None:
        ready = query.where(queue.c.receiver == self.receiver, queue.c.group.is_(None))
        with self.database.reading() as connection:
            return connection.execute(ready.limit(1)).first()

    def _run(self, statement: sa.Update | sa.Delete) -> int:
        with self.database.autocommit() as connection:
            return connection.execute(statement).rowcount


def _notification(row: sa.Row[Any]) -> Notification:
    event = _events.validate_json(row.event)
    return Notification(row.id, event, row.due, row.attempts, row.failure)
