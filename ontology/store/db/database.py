"""Connections and transactions. The database's exceptions become ours here."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Self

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


class Contention(Conflict):
    """The database gave way to another transaction. The same one may succeed next time."""


class Database:
    def __init__(
        self, url: sa.URL, manage_schema: bool = True, blob_store: BlobStore | None = None
    ) -> None:
        self.url = url
        self.blob_store = blob_store
        self.is_discreet = False
        self.manage_schema = manage_schema
        self.dialect = _dialect_for(url, manage_schema)
        is_guest = not manage_schema and not isinstance(self.dialect, Sqlite)
        self.own_schema = OWN_SCHEMA if is_guest else None
        """The schema that holds our tables, if they are not beside the user's."""
        self.dialect.engine.update_execution_options(
            schema_translate_map={OWN_SCHEMA: self.own_schema}
        )

    def discreet(self) -> Self:
        """The same database for a user, whose errors say nothing of what it holds."""
        twin = copy(self)
        twin.is_discreet = True
        return twin

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A connection that sees the data as they are now, however long it is kept."""
        with self.translating(), self.dialect.engine.connect() as connection:
            self.dialect.begin_read(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A connection in a write transaction, which is rolled back unless it is committed."""
        with self.translating(), self.dialect.engine.connect() as connection:
            self.dialect.begin_write(connection)
            yield connection

    @contextmanager
    def at_once(self) -> Iterator[sa.Connection]:
        """A connection on which each statement stands alone."""
        with self.translating(), self.dialect.engine.connect() as connection:
            yield self.dialect.without_transaction(connection)

    def commit(self, connection: sa.Connection) -> None:
        try:
            connection.commit()
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
            raise OutcomeUnknown(
                "The connection to the database was lost during the commit, so this may or may not "
                "have been applied. For an action, see `ontofn log`, or repeat it with its key."
            ) from None

    @contextmanager
    def changing_tables(self) -> Iterator[sa.Connection]:
        """Like `writing`, for one process at a time."""
        with self.translating(), self.dialect.engine.connect() as connection:
            try:
                self.dialect.begin_changing_tables(connection)
                yield connection
            finally:
                connection.invalidate()  # Its settings must reach no other user of the pool.

    @contextmanager
    def translating(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, self.dialect.driver_error) as error:
            raise self.translated(error) from self.cause(error)
        except (Unavailable, OutcomeUnknown):  # These say nothing of the data.
            raise
        except StorageError as error:
            raise (self.translated(error) if self.is_discreet else error) from self.cause(
                error.__cause__
            )

    def cause(self, error: BaseException | None) -> BaseException | None:
        return None if self.is_discreet else error

    def translated(self, error: Exception) -> OntologyError:
        cause = getattr(error, "orig", None) or error
        if self.dialect.is_contention(cause):
            return Contention(
                "Other writers kept getting in first. Nothing was applied: try again."
            )
        reason = self.dialect.reason(cause).rstrip(".")
        if "parser stack overflow" in reason:
            return LimitExceeded("The filter is nested too deeply for SQLite. Simplify it.")
        if self.dialect.is_outage(cause):
            detail = "" if self.is_discreet else f" ({reason})"
            return Unavailable(
                f"The database cannot be reached{detail}. Nothing was changed: try again."
            )
        if explanation := self.dialect.explain_storage_failure(cause):
            subject = "The database" if self.is_discreet else f"The database {self.url.database}"
            return Unavailable(f"{subject} {explanation}. Nothing was changed.")
        if self.is_discreet:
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
