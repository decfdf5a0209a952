"""Copies a project's objects, files and history to an empty database, and checks the copy."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ontology.client.rows import values_from
from ontology.errors import Refused, StorageError
from ontology.media import File
from ontology.progress import Track
from ontology.query.select import Select
from ontology.schema.kinds import TIMESTAMP
from ontology.schema.model import TypeSchema
from ontology.store.db import tables
from ontology.store.db.database import Database
from ontology.store.db.statements import Statements
from ontology.store.media.blob_stores import blob_store_at
from ontology.store.read.reader import Reader
from ontology.store.store import Store
from ontology.uploads import UploadLimits
from ontology.values import to_record

Page = Sequence[Sequence[Any]]
_PAGE_ROWS = 500
_OWN_TABLES = (
    tables.actions,
    tables.changes,
    tables.proposals,
    tables.idempotency_keys,
    tables.batches,
    tables.batch_items,
    tables.summaries,
    tables.refreshes,
    tables.left_out,
    tables.tokens,
    tables.sync_bindings,
    tables.sync_bases,
    tables.sync_conflicts,
)


@dataclass(frozen=True)
class Copied:
    """The counts of what was copied."""

    rows: dict[str, int]
    """The number of rows in each table."""
    files: int
    file_bytes: int


def copy(
    source: Store, url: sa.URL, media: str | Path | None, limits: UploadLimits, track: Track
) -> Copied:
    """Copy everything to the empty database at `url`, and the files to `media` if it is given.

    The files go first, and a second attempt keeps those that arrived. The rows arrive all or none.
    """
    if not source.database.manage_schema:
        raise Refused(
            "Another application owns these tables (manage_schema = false). Move its database "
            "with that database's own tools."
        )
    database = Database(url, blob_store=blob_store_at(media))
    with closing(Store(source.schema, database, limits)) as target:
        return _copy_into(target, source, track)


def _copy_into(target: Store, source: Store, track: Track) -> Copied:
    parts = _tables_to_copy(source)
    with target.database.reading() as connection:
        _check_empty(connection, parts)
    with source.database.reading() as reading, source.reader_on(reading, None) as old:
        sizes = _copy_files(old, target, track)
        with (
            target.database.changing_tables() as writing,
            target.reader_on(writing, None) as new,
        ):
            _check_empty(writing, parts)
            with target.database.dialect.loading(
                writing, list(source.schema.metadata.tables.values())
            ):
                rows = {
                    part.table.name: part.copy(old, reading, new, writing, target)
                    for part in track(parts, len(parts), "Copying tables")
                }
            target.database.dialect.advance_sequence(writing, tables.actions.c.number)
            target.database.commit(writing)
    return Copied(rows, len(sizes), sum(sizes))


@dataclass(frozen=True)
class _TableCopy:
    """One table to copy, with its object type if it has one."""

    table: sa.Table
    type_schema: TypeSchema | None = None

    def copy(
        self, old: Reader, reading: sa.Connection, new: Reader, writing: sa.Connection, into: Store
    ) -> int:
        """Copy the table's rows, read them back to compare, and return how many there are."""
        columns = list(
            self.type_schema.columns.values() if self.type_schema else self.table.columns
        )
        sql = Statements(into.database.dialect)
        sent = _Tally()
        for page in filter(None, self._pages(old, reading)):
            sql.run(writing, sql.insert(columns), columns, page)
            sent.add(page)
        arrived = _Tally()
        for page in self._pages(new, writing):
            arrived.add(page)
        if arrived != sent:
            raise StorageError(
                f"The copy of {self.table.name} ({arrived.count:,} rows) differs from the original "
                f"({sent.count:,}), so no row was kept. The source is unchanged."
            )
        return sent.count

    def _pages(self, reader: Reader, connection: sa.Connection) -> Iterator[Page]:
        """Yield the table's rows as Python values, a page at a time."""
        if self.type_schema:
            for rows in reader.scan(Select(self.type_schema.name)):
                yield [tuple(each.values()) for each in values_from(rows, self.type_schema, reader)]
            return
        query = sa.select(self.table).execution_options(yield_per=_PAGE_ROWS)
        for rows in connection.execute(query).partitions():
            yield [[TIMESTAMP.decode(x) if isinstance(x, datetime) else x for x in r] for r in rows]


@dataclass
class _Tally:
    """A count and digest of rows, the same in any order and however numbers are spelled."""

    count: int = 0
    digest: int = 0

    def add(self, rows: Iterable[Sequence[Any]]) -> None:
        for row in rows:
            record = to_record([x.as_integer_ratio() if type(x) is Decimal else x for x in row])
            data = json.loads(record, parse_float=Decimal, parse_int=Decimal)
            text = json.dumps(data, sort_keys=True, default=Decimal.as_integer_ratio)
            self.count += 1
            self.digest += int.from_bytes(hashlib.sha256(text.encode()).digest())


def _tables_to_copy(store: Store) -> list[_TableCopy]:
    types = {each.table: each for each in store.schema}
    own = [table for table in _OWN_TABLES if not store.database.lacks(table)]
    return [_TableCopy(x, types.get(x)) for x in (*store.schema.metadata.tables.values(), *own)]


def _check_empty(connection: sa.Connection, parts: list[_TableCopy]) -> None:
    """Raise `Refused` if any of the tables has a row."""
    for table in (each.table for each in parts):
        if connection.scalar(sa.select(sa.literal(1)).select_from(table).limit(1)):
            raise Refused(
                f"The target already has rows in {table.name}, so nothing was copied. Name an "
                "empty database."
            )


def _copy_files(old: Reader, target: Store, track: Track) -> list[int]:
    """Copy every stored file, check its hash in the target, and return the sizes."""
    stored = old.rows(sa.select(tables.blobs.c.sha256, tables.blobs.c.size_bytes))
    for digest, size in track(stored, len(stored), "Copying files"):
        file = File(digest, "a stored file", size, "")
        target.keep([old.stored(file)], also=lambda _connection: None)
        if hashlib.sha256(target.live.stored(file).read()).hexdigest() != digest:
            raise StorageError(f"The copy of {file} has another hash. Check the original.")
    return [size for _, size in stored]
