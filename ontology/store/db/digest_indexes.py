"""The indexes that lead from a file's SHA-256 to the objects that hold the file.

Each is on an expression of a media column, in functions that the database has built in. So the
database keeps it right, whichever program writes to the table. An index only saves time: tables
that another application owns have none, and give the same answers.
"""

import hashlib

import sqlalchemy as sa

from ontology.schema.model import Schema
from ontology.schema.properties import Property
from ontology.store.db.dialect import Expression

_PREFIX = "ontofn_digests_"
_POSITION_FUNCTIONS = {"sqlite": "instr", "postgresql": "strpos"}
_INDEX_NAMES = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'index'",
    "postgresql": "SELECT indexname FROM pg_indexes WHERE schemaname = current_schema()",
}


def digest_in(column: Expression, connection: sa.Connection) -> Expression:
    """Return the expression for the SHA-256 in a media column's value.

    It treats the value as text, since a JSON function would fail on one that is malformed. Its
    constants are written out, as an index serves only the very expression that it was made on.
    """
    constant, text = sa.literal_column, sa.cast(column, sa.Text)
    position_of = getattr(sa.func, _POSITION_FUNCTIONS[connection.dialect.name])
    after_field = sa.func.substr(text, position_of(text, constant("'\"sha256\"'")) + constant("8"))
    value = sa.func.ltrim(after_field, constant("' :\"\t\r\n'"))
    return sa.func.substr(value, constant("1"), constant("64"), type_=sa.Text)


def create_digest_indexes(connection: sa.Connection, schema: Schema) -> None:
    """Create the index of each media property that has none."""
    existing = _existing_names(connection)
    quoted = connection.dialect.identifier_preparer.quote_identifier
    for subject in (each for type_schema in schema for each in type_schema.media):
        if (name := _name_for(subject)) not in existing:
            digest = digest_in(sa.column(subject.column.name), connection).compile(connection)
            table = quoted(subject.column.table.name)
            connection.exec_driver_sql(f"CREATE INDEX {name} ON {table} ({digest})")


def drop_digest_indexes(connection: sa.Connection) -> None:
    """Drop all these indexes, so that a migration can change their columns."""
    quoted = connection.dialect.identifier_preparer.quote_identifier
    for name in _existing_names(connection):
        connection.exec_driver_sql(f"DROP INDEX {quoted(name)}")


def _existing_names(connection: sa.Connection) -> set[str]:
    names = connection.exec_driver_sql(_INDEX_NAMES[connection.dialect.name]).scalars()
    return {name for name in names if name.startswith(_PREFIX)}


def _name_for(subject: Property) -> str:
    """Return a name that is short enough for PostgreSQL, however long the column's is."""
    column = f"{subject.column.table.name}.{subject.column.name}"
    return _PREFIX + hashlib.sha256(column.encode()).hexdigest()[:16]
