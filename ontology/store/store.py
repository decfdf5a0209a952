"""A project's data: where snapshots come from, and the only place that commits."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, Self, TypeVar

import sqlalchemy as sa

from ontology.errors import Conflict, brief, listing
from ontology.schema.access import User
from ontology.schema.model import Schema, TypeSchema
from ontology.store import history
from ontology.store.blobs import store_blobs
from ontology.store.database import Contention, Database
from ontology.store.integrity import ChangesByType, broken_references, by_type
from ontology.store.keys import generated_keys, with_keys
from ontology.store.opening import prepare
from ontology.store.pairs import moved_pairs
from ontology.store.permissions import Permissions
from ontology.store.plan import Change, Plan, Receipt, Values
from ontology.store.reader import Reader
from ontology.store.uploads import UploadLimits, Uploads
from ontology.store.writer import Writer
from ontology.values import NewKey

T = TypeVar("T")
_ATTEMPTS = 8


class Store:
    def __init__(
        self, schema: Schema, url: sa.URL, limits: UploadLimits, manage_schema: bool = True
    ) -> None:
        self.schema = schema
        self.user: User | None = None
        self._limits = limits
        self._database = Database(url, manage_schema)
        try:
            prepare(self._database, schema)
        except BaseException:
            self.close()
            raise
        self.live = Reader(schema, self._database, Uploads(UploadLimits(limits.media_mb)))

    def as_user(self, user: User | None) -> Self:
        """The same data, bound by this user's grants."""
        twin = copy(self)
        twin.user, twin._database = user, self._database.discreet() if user else self._database
        twin.live = Reader(self.schema, twin._database, Uploads(self.live.uploads.limits), user)
        return twin

    @contextmanager
    def snapshot(self, *, bulk: bool = False) -> Iterator[Reader]:
        """The data as they are now. Afterwards, objects loaded from it read the latest data.

        For `bulk` work, there is no limit on the total of its uploads.
        """
        with self._database.reading() as connection, self._reader_on(connection) as reader:
            if bulk:
                reader.uploads.limits = self.live.uploads.limits
            yield reader

    def rehearse(self, plan: Plan) -> None:
        """Raise what a commit would, and keep nothing: only the database knows its constraints."""
        if plan.changes:
            _persistently(lambda: self._rehearse(plan))

    def commit(self, plan: Plan) -> Receipt:
        """Store the plan's objects, files and history record together, or none of them."""
        if not plan.changes:
            return Receipt(None, "unchanged", plan.action, [], plan.warnings, plan.output)
        return _persistently(lambda: self._commit(plan))

    def close(self) -> None:
        self._database.close()

    def _rehearse(self, plan: Plan) -> None:
        with self._database.writing() as connection:
            self._write(connection, plan, lasting=False)

    def _commit(self, plan: Plan) -> Receipt:
        with self._database.writing() as connection:
            store_blobs(connection, plan.uploads)
            keys = self._write(connection, plan, lasting=True)
            whole, name = with_keys(plan.revealed(), keys), self.user.name if self.user else None
            action_id = history.record(connection, whole, name, self._database.dialect)
            connection.commit()
        changes = (with_keys(plan, keys) if plan.concealed else whole).changes
        return Receipt(action_id, "applied", plan.action, changes, plan.warnings, plan.output)

    def _write(self, connection: sa.Connection, plan: Plan, lasting: bool) -> dict[NewKey, Any]:
        """Returns the keys that were generated. A plan is only data, so grants are checked here."""
        dialect, plan = self._database.dialect, plan.revealed()
        with self._reader_on(connection) as reader:
            permissions = Permissions(reader, plan.action)
            _check_unmoved(plan.changes, reader)
            if self.user:
                permissions.check_before(plan)
                permissions.check_files(plan)
            keys = generated_keys(plan.changes, self.schema, connection, dialect, spend=lasting)
            plan = with_keys(plan, keys)
            Writer(connection, self.schema, dialect, bool(self.user)).write(plan.changes)
            if self.user:
                permissions.check_after(plan)
        return keys

    @contextmanager
    def _reader_on(self, connection: sa.Connection) -> Iterator[Reader]:
        reader = Reader(
            self.schema, self._database, Uploads(self._limits, self.live.uploads), self.user
        )
        with reader.pinned_to(connection):
            yield reader


def _persistently(transaction: Callable[[], T]) -> T:
    for attempt in range(_ATTEMPTS - 1):
        try:
            return transaction()
        except Contention:
            time.sleep(random.uniform(0, 0.005 * 2**attempt))
    return transaction()


def _check_unmoved(changes: list[Change], reader: Reader) -> None:
    objects = by_type(changes, reader)
    moved = [*_moved_objects(objects, reader), *broken_references(objects, reader)]
    if pairs := list(moved_pairs([each for each in changes if each.is_link], objects, reader)):
        moved += ["Its links changed."] if reader.access.user else pairs
    if moved:
        raise Conflict(
            f"The data changed after this plan was made. {listing(moved, separator=' ')} "
            "Nothing was applied: run the action again."
        )


def _moved_objects(changes: ChangesByType, reader: Reader) -> Iterator[str]:
    for described, by_key in list(changes.items()):
        names = {name for change in by_key.values() for name in change.before or ()}
        rows = reader.having(described.key, by_key, names)
        stored = {row[described.key.name]: row for row in rows}
        for key, change in by_key.items():
            yield from _differences(described, change, stored.get(key), reader.access.user)


def _differences(
    described: TypeSchema, change: Change, stored: Values | None, user: User | None
) -> Iterator[str]:
    if change.before is None or stored is None:
        if change.before is not stored:
            yield f"{described.label(change.key)} was {'created' if stored else 'deleted'}."
        return
    for name, value in change.before.items():
        if stored[name] != value:
            now = "has changed" if user else f"is now {brief(stored[name])}"
            yield f"The {name} of {described.label(change.key)} {now}."
