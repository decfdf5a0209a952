"""Statements that write many rows, run on the driver itself.

SQLAlchemy would take several times as long, and would add defaults that no plan showed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from ontology.store.db.dialect import Dialect, Rows

Columns = Sequence[sa.Column[Any]]


@dataclass(frozen=True)
class Statements:
    """Builds the SQL of inserts, updates and deletes, and runs it for many rows."""

    dialect: Dialect

    def insert(self, columns: Columns) -> str:
        """Return an INSERT with a placeholder for each column."""
        values = ", ".join(self.dialect.placeholder for _ in columns)
        option = self.dialect.insert_option
        return f"INSERT INTO {self._target(columns)} {option} VALUES ({values})"

    def update(self, columns: Columns, key: Columns) -> str:
        """Return an UPDATE with a placeholder for each column, and then for each key column."""
        assignments = (f"{self._quoted(each)} = {self.dialect.placeholder}" for each in columns)
        return (
            f"UPDATE {self._table(key)} SET {', '.join(assignments)} WHERE {self._where_key(key)}"
        )

    def delete(self, key: Columns) -> str:
        """Return a DELETE with a placeholder for each key column."""
        return f"DELETE FROM {self._table(key)} WHERE {self._where_key(key)}"

    def append(self, connection: sa.Connection, columns: Columns, rows: Rows) -> None:
        """Add rows to one of ontofn's tables in the fastest way. They hold the driver's values."""
        self.dialect.append(connection, self._target(columns), rows)

    def run(
        self,
        connection: sa.Connection,
        statement: str,
        columns: Columns,
        rows: Rows,
    ) -> int:
        """Run a statement for each row, and return how many rows were written.

        Each row holds Python values, one for each of `columns`.
        """
        encoders = [self.dialect.encoder(column.type) for column in columns]
        by_column = zip(encoders, zip(*rows, strict=True), strict=True)
        encoded = [map(encode, values) if encode else values for encode, values in by_column]
        return connection.exec_driver_sql(statement, list(zip(*encoded, strict=True))).rowcount

    def _target(self, columns: Columns) -> str:
        return f"{self._table(columns)} ({', '.join(map(self._quoted, columns))})"

    def _where_key(self, key: Columns) -> str:
        stored = (self.dialect.normalized(self._quoted(each), each.type) for each in key)
        return " AND ".join(f"{each} = {self.dialect.placeholder}" for each in stored)

    def _quoted(self, column: sa.Column[Any]) -> str:
        return self.dialect.engine.dialect.identifier_preparer.quote(column.name)

    def _table(self, columns: Columns) -> str:
        """Return the quoted name of the columns' table, with its SQL schema if it has one."""
        table = columns[0].table
        engine = self.dialect.engine
        schema = engine.get_execution_options()["schema_translate_map"].get(
            table.schema, table.schema
        )
        quote = engine.dialect.identifier_preparer.quote
        return f"{quote(schema)}.{quote(table.name)}" if schema else quote(table.name)
