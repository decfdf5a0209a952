"""Connections and transactions. The database's exceptions become ours here."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import SQLAlchemyError

from ontology.errors import ProjectError, StorageError
from ontology.store.sqlite import Sqlite


class Database:
    def __init__(self, url: sa.URL) -> None:
        if url.drivername != "sqlite" or not url.database or url.database == ":memory:":
            raise ProjectError(
                f"The database {url} is not supported. Use a SQLite file: sqlite:///ontofn.db."
            )
        if not (folder := Path(url.database).parent).is_dir():
            raise ProjectError(f"The database {url.database} needs the folder {folder}. Create it.")
        self.url = url
        self.dialect = Sqlite(url)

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
    def translating(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error) as error:
            cause = getattr(error, "orig", None) or error
            raise StorageError(
                f"The database {self.url.database} failed: {cause}. Nothing was changed."
            ) from error

    def close(self) -> None:
        self.dialect.engine.dispose()
