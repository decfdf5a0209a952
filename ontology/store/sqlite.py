"""What is particular to SQLite."""

import json
import sqlite3
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from ontology.schema.kinds import DECIMAL, FLOAT
from ontology.schema.properties import Property

LOCK_WAIT_SECONDS = 30


class Sqlite:
    def __init__(self, url: sa.URL) -> None:
        self.engine = sa.create_engine(
            url,
            # The driver's own transactions start only at a write, and so give no snapshot.
            connect_args={"isolation_level": None, "timeout": LOCK_WAIT_SECONDS},
            max_overflow=-1,
        )
        sa.event.listen(self.engine, "connect", _configure)

    def begin_read(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN")
        connection.exec_driver_sql("PRAGMA schema_version").all()  # The first read fixes the view.

    def begin_write(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        connection.exec_driver_sql("PRAGMA defer_foreign_keys = ON")

    def comparable(self, compared: Property) -> sa.ColumnElement[Any]:
        """The property in a form that compares and sorts as its Python values do."""
        column = compared.column
        if compared.kind.base is DECIMAL:
            return sa.type_coerce(sa.cast(column, sa.Text).collate("ontofn_decimal"), column.type)
        return column

    def is_in(self, compared: Property, values: Sequence[Any]) -> sa.ColumnElement[bool]:
        """The values go as one JSON array, since a statement's parameters are limited."""
        if compared.kind is FLOAT:  # SQLite does not read every float back from text exactly.
            return compared.column.in_(values)
        dialect = self.engine.dialect
        to_stored = compared.column.type.dialect_impl(dialect).bind_processor(dialect)
        array = json.dumps(list(map(to_stored, values) if to_stored else values))
        members = sa.func.json_each(array).table_valued("value")
        return self.comparable(compared).in_(sa.select(members.c.value))


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.create_collation("ontofn_decimal", _compare_decimals)


def _compare_decimals(left: str, right: str) -> int:
    return int(Decimal(left).compare(Decimal(right)))
