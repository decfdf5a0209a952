"""Checks a database's format and tables when it is opened, and creates the missing tables."""

import warnings

import sqlalchemy as sa

from ontology.errors import ProjectError, StorageError, listing
from ontology.schema.model import Schema
from ontology.store.db import tables
from ontology.store.db.database import Database
from ontology.store.migrations import definitions


def prepare(database: Database, schema: Schema) -> None:
    """Create the missing tables. Raise `ProjectError` if the others differ from their classes."""
    with database.reading() as connection:
        if _is_ready(connection, database, schema):
            return
    # These look again under the lock, as another process may be opening it too.
    with database.changing_tables() as connection:
        create_own_tables(connection, database)
        if database.manage_schema:
            _create_tables(connection, schema)
        connection.commit()


def create_own_tables(connection: sa.Connection, database: Database) -> None:
    """Create ontofn's own tables and record the format version, unless that has been done."""
    if _has_own_tables(connection, database):
        return
    if database.own_schema and not sa.inspect(connection).has_schema(database.own_schema):
        connection.execute(sa.schema.CreateSchema(database.own_schema))
    tables.metadata.create_all(connection)
    connection.execute(tables.format_version.insert().values(version=tables.FORMAT_VERSION))


def _is_ready(connection: sa.Connection, database: Database, schema: Schema) -> bool:
    """Return whether there is nothing to create or compare.

    This quick test spares most openings the slow import of Alembic.
    """
    has_own_tables = _has_own_tables(connection, database)
    missing = _missing(connection, schema)
    if not database.manage_schema and missing:
        raise ProjectError(
            f"The database has no {listing(missing)}. As manage_schema = false, ontofn changes no "
            "table: correct the class instead."
        )
    if not has_own_tables or missing:
        return False
    if not database.manage_schema:
        return True
    known = definitions.recorded(connection)
    declared = definitions.declared(schema, connection.dialect)
    if any(known.get(name) != each for name, each in declared.items()):
        return False
    if gone := sorted(known.keys() - declared.keys()):
        warnings.warn(
            f"The table {listing(gone)} is no longer declared, and keeps its rows. To remove it, "
            "run `ontofn migrate --allow-drop`.",
            stacklevel=1,
        )
    return True


def _has_own_tables(connection: sa.Connection, database: Database) -> bool:
    """Return whether ontofn's own tables exist. Raise `StorageError` if their format is too new."""
    if not sa.inspect(connection).has_table(tables.format_version.name, database.own_schema):
        return False
    version = connection.scalar(sa.select(sa.func.max(tables.format_version.c.version))) or 0
    if version > tables.FORMAT_VERSION:
        raise StorageError(
            f"The database has format version {version}, written by a newer ontofn. This one "
            f"reads up to version {tables.FORMAT_VERSION}: upgrade ontofn."
        )
    return True


def _missing(connection: sa.Connection, schema: Schema) -> list[str]:
    """Name each declared table or column that the database lacks."""
    declared = schema.metadata.tables
    found = sa.inspect(connection).get_multi_columns(filter_names=list(declared))
    present = {name: {each["name"] for each in columns} for (_, name), columns in found.items()}
    return [f"table {name}" for name in declared if name not in present] + [
        f"column {name}.{column.name}"
        for name in declared.keys() & present.keys()
        for column in declared[name].columns
        if column.name not in present[name]
    ]


def _create_tables(connection: sa.Connection, schema: Schema) -> None:
    known = definitions.recorded(connection)
    declared = definitions.declared(schema, connection.dialect)
    if {*known, *declared}.intersection(sa.inspect(connection).get_table_names()):
        from ontology.store.migrations.comparison import check_only_creates

        check_only_creates(connection, schema, known)
    schema.metadata.create_all(connection)
    definitions.record(connection, known, known | declared)
