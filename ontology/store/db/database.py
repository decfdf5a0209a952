"""Opens connections and transactions, and turns the database's exceptions into ontofn's."""

import logging
import random
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Self, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from ontology.errors import (
    Conflict,
    LimitExceeded,
    OntologyError,
    OutcomeUnknown,
    ProjectError,
    StorageError,
    Unavailable,
    how_to_install,
)
from ontology.store.db.dialect import Dialect
from ontology.store.db.sqlite import Sqlite
from ontology.store.db.tables import OWN_SCHEMA
from ontology.store.media.blob_stores import BlobStore

T = TypeVar("T")
_ATTEMPTS = 8
_AFTER_COMMIT = "ontofn_after_commit"


class Contention(Conflict):
    """The transaction lost to a concurrent transaction. It may succeed if it is tried again."""


class Database:
    """A SQLite or PostgreSQL database, and the blob store that holds its files, if there is one.

    With `manage_schema` off, another application owns the tables of the object types.
    """

    def __init__(
        self, url: sa.URL, manage_schema: bool = True, blob_store: BlobStore | None = None
    ) -> None:
        self.url = url
        self.blob_store = blob_store
        self.redacts_errors = False
        self.missing_tables: Collection[str] = ()
        """The tables of ontofn's that it lacks, if its format is old and could not be upgraded."""
        self.manage_schema = manage_schema
        self.dialect = _dialect_for(url, manage_schema)
        needs_own_schema = not manage_schema and not isinstance(self.dialect, Sqlite)
        self.own_schema = OWN_SCHEMA if needs_own_schema else None
        """The SQL schema of ontofn's tables, or None if they are beside the project's."""
        self.dialect.engine.update_execution_options(
            schema_translate_map={OWN_SCHEMA: self.own_schema}
        )

    def lacks(self, table: sa.Table) -> bool:
        """Return whether this table of ontofn's is missing, as in an old read-only database."""
        return table.name in self.missing_tables

    def redacting(self) -> Self:
        """Return a view of this database whose errors are fit for a user.

        They hold no stored value, no path and none of the database's own text.
        """
        view = copy(self)
        view.redacts_errors = True
        return view

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Yield a connection that sees the data as they are now, however long it is kept."""
        with self.translating(), self.dialect.engine.connect() as connection:
            self.dialect.begin_read(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Yield a connection in a write transaction, which rolls back unless it is committed."""
        with self.translating(), self.dialect.engine.connect() as connection:
            self.dialect.begin_write(connection)
            yield connection

    @contextmanager
    def autocommit(self) -> Iterator[sa.Connection]:
        """Yield a connection that commits each statement by itself."""
        with self.translating(), self.dialect.engine.connect() as connection:
            yield self.dialect.without_transaction(connection)

    def commit(self, connection: sa.Connection) -> None:
        """Commit the connection's transaction. Raise `OutcomeUnknown` if the connection is lost."""
        try:
            connection.commit()
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
            raise OutcomeUnknown(
                "The connection to the database was lost during the commit, so this may or may not "
                "have been applied. For an action, see `ontofn log`, or repeat it with its key."
            ) from None
        for callback in connection.info.pop(_AFTER_COMMIT, ()):
            callback()

    def call_after_commit(self, connection: sa.Connection, callback: Callable[[], None]) -> None:
        """Have the connection's next `commit` call this. A rollback does not cancel that."""
        connection.info.setdefault(_AFTER_COMMIT, set()).add(callback)

    @contextmanager
    def changing_tables(self) -> Iterator[sa.Connection]:
        """Yield a connection like that of `writing`, which one process at a time can hold."""
        with self.translating(), self.dialect.engine.connect() as connection:
            try:
                self.dialect.begin_changing_tables(connection)
                yield connection
            finally:
                connection.invalidate()  # The pool must not reuse it, as its settings changed.

    @contextmanager
    def translating(self) -> Iterator[None]:
        """Turn the database's exceptions in the block into ontofn's errors."""
        try:
            yield
        except (SQLAlchemyError, self.dialect.driver_error) as error:
            raise self.translated(error) from self.cause(error)
        except (Unavailable, OutcomeUnknown):  # These say nothing about the data.
            raise
        except StorageError as error:
            if self.redacts_errors:
                raise self.translated(error) from None
            raise

    def cause(self, error: BaseException | None) -> BaseException | None:
        """Return the error to chain as a cause, or None if a user must not see it."""
        return None if self.redacts_errors else error

    def translated(self, error: Exception) -> OntologyError:
        """Return the error to raise for an exception of SQLAlchemy, the driver or the store."""
        cause = getattr(error, "orig", None) or error
        if self.dialect.is_contention(cause):
            return Contention(
                "Other writers kept getting in first. Nothing was applied: try again."
            )
        reason = self.dialect.reason(cause).rstrip(".")
        if "parser stack overflow" in reason:
            return LimitExceeded("The filter is nested too deeply for SQLite. Simplify it.")
        if self.dialect.is_outage(cause):
            detail = "" if self.redacts_errors else f" ({reason})"
            return Unavailable(
                f"The database cannot be reached{detail}. Nothing was changed: try again."
            )
        if explanation := self.dialect.explain_storage_failure(cause):
            subject = "The database" if self.redacts_errors else f"The database {self.url.database}"
            return Unavailable(f"{subject} {explanation}. Nothing was changed.")
        if self.redacts_errors:
            logging.getLogger("ontofn").info("The database failed: %s", reason)
            return StorageError(
                "The database failed, and nothing was changed. Try again, or tell the project's "
                "owner, who is shown the reason."
            )
        return StorageError(
            f"The database {self.url.database} failed: {reason}. Nothing was changed."
        )

    def close(self) -> None:
        self.dialect.close()


def retry_on_contention(transaction: Callable[[], T]) -> T:
    """Run the transaction, and again after a short wait if another writer made it fail."""
    for attempt in range(_ATTEMPTS - 1):
        try:
            return transaction()
        except Contention:
            time.sleep(random.uniform(0, 0.005 * 2**attempt))
    return transaction()


def _dialect_for(url: sa.URL, manage_schema: bool) -> Dialect:
    if url.drivername in ("sqlite", "sqlite+pysqlite"):
        return Sqlite(url, own_tables=manage_schema)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise ProjectError(
            f"A {url.drivername} database is not supported. Use SQLite (sqlite:///ontofn.db) or "
            "PostgreSQL (postgresql://user@host/name)."
        )
    try:
        from ontology.store.db.postgres import Postgres
    except ImportError:
        raise ProjectError(f"PostgreSQL needs an extra. {how_to_install('postgres')}") from None
    return Postgres(url, own_tables=manage_schema)
