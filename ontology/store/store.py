"""A project's data: where snapshots come from, and the only place that commits."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from ontology.errors import Conflict, brief, listing
from ontology.schema.model import Schema, TypeSchema
from ontology.store import history
from ontology.store.blobs import store_blobs
from ontology.store.database import Database
from ontology.store.integrity import ChangesByType, broken_references, by_type
from ontology.store.opening import prepare
from ontology.store.plan import Change, Plan, Receipt, Values
from ontology.store.reader import Reader
from ontology.store.uploads import UploadLimits, Uploads
from ontology.store.writer import write_changes


class Store:
    def __init__(self, schema: Schema, url: sa.URL, limits: UploadLimits) -> None:
        self.schema = schema
        self._limits = limits
        self._database = Database(url)
        try:
            prepare(self._database, schema)
        except BaseException:
            self.close()
            raise
        self.live = Reader(schema, self._database, Uploads(UploadLimits(limits.media_mb)))

    @contextmanager
    def snapshot(self) -> Iterator[Reader]:
        """The data as they are now. Afterwards, objects loaded from it read the latest data."""
        with self._database.reading() as connection, self._reader_on(connection) as reader:
            yield reader

    def rehearse(self, plan: Plan) -> None:
        """Raise what a commit would, and keep nothing: only the database knows its constraints."""
        if plan.changes:
            with self._database.writing() as connection:
                self._write(connection, plan)

    def commit(self, plan: Plan) -> Receipt:
        """Store the plan's objects, files and history record together, or none of them."""
        if not plan.changes:
            return Receipt(None, "unchanged", plan.action, [], plan.warnings, plan.output)
        with self._database.writing() as connection:
            store_blobs(connection, plan.uploads)
            self._write(connection, plan)
            action_id = history.record(connection, plan)
            connection.commit()
        return Receipt(action_id, "applied", plan.action, plan.changes, plan.warnings, plan.output)

    def close(self) -> None:
        self._database.close()

    def _write(self, connection: sa.Connection, plan: Plan) -> None:
        with self._reader_on(connection) as reader:
            changes = by_type(plan.changes, reader)
            moved = [*_moved_objects(changes, reader), *broken_references(changes, reader)]
        if moved:
            raise Conflict(
                f"The data changed after this plan was made. {listing(moved, separator=' ')} "
                "Nothing was applied: run the action again."
            )
        write_changes(connection, plan.changes, self.schema)

    @contextmanager
    def _reader_on(self, connection: sa.Connection) -> Iterator[Reader]:
        reader = Reader(self.schema, self._database, Uploads(self._limits, self.live.uploads))
        with reader.pinned_to(connection):
            yield reader


def _moved_objects(changes: ChangesByType, reader: Reader) -> Iterator[str]:
    for described, by_key in changes.items():
        stored = {row[described.key.name]: row for row in reader.having(described.key, by_key)}
        for key, change in by_key.items():
            yield from _differences(described, change, stored.get(key))


def _differences(described: TypeSchema, change: Change, stored: Values | None) -> Iterator[str]:
    if change.before is None or stored is None:
        if change.before is not stored:
            yield f"{described.label(change.key)} was {'created' if stored else 'deleted'}."
        return
    for name, value in change.before.items():
        if stored[name] != value:
            yield f"The {name} of {described.label(change.key)} is now {brief(stored[name])}."
