"""Checks a database's format and tables when it is opened, and brings them up to date."""

import warnings

import sqlalchemy as sa

from ontology.errors import ProjectError, StorageError, listing
from ontology.schema.model import Schema
from ontology.store.db import tables
from ontology.store.db.database import Database
from ontology.store.db.digest_indexes import create_digest_indexes
from ontology.store.migrations import definitions


def prepare(database: Database, schema: Schema) -> None:
    """Upgrade the format, and create the missing tables.

    Raise `ProjectError` if the other tables differ from their classes.
    """
    with database.reading() as connection:
        version = _format_version(connection, database)
        has_tables = _has_declared_tables(connection, database, schema, is_new=not version)
    if not has_tables:
        # These look again under the lock, as another process may be opening it too.
        with database.changing_tables() as connection:
            create_own_tables(connection, database)
            if database.manage_schema:
                _create_tables(connection, schema)
                create_digest_indexes(connection, schema)
            connection.commit()
    elif version < tables.FORMAT_VERSION:
        _upgrade_if_writable(database, schema)


def create_own_tables(connection: sa.Connection, database: Database) -> None:
    """Create those of ontofn's own tables that are missing, and record the format version.

    That upgrades every earlier format, since each later one has only added tables and indexes.
    """
    if _format_version(connection, database) == tables.FORMAT_VERSION:
        return
    if database.own_schema and not sa.inspect(connection).has_schema(database.own_schema):
        connection.execute(sa.schema.CreateSchema(database.own_schema))
    tables.metadata.create_all(connection)
    for index in tables.later_indexes:  # `create_all` leaves a table that exists as it is.
        connection.execute(sa.schema.CreateIndex(index, if_not_exists=True))
    connection.execute(tables.format_version.delete())
    connection.execute(tables.format_version.insert().values(version=tables.FORMAT_VERSION))


def _upgrade_if_writable(database: Database, schema: Schema) -> None:
    """Upgrade the format. A database that is read-only or full stays as it is, and readable."""
    try:
        with database.changing_tables() as connection:
            create_own_tables(connection, database)
            if database.manage_schema:
                create_digest_indexes(connection, schema)
            connection.commit()
    except StorageError:
        with database.reading() as connection:
            present = sa.inspect(connection).get_table_names(database.own_schema)
        database.missing_tables = {x.name for x in tables.metadata.tables.values()} - {*present}


def _has_declared_tables(
    connection: sa.Connection, database: Database, schema: Schema, *, is_new: bool
) -> bool:
    """Return whether none of the project's tables has to be created or compared.

    This quick test spares most openings the slow import of Alembic.
    """
    missing = _missing(connection, schema)
    if not database.manage_schema and missing:
        raise ProjectError(
            f"The database has no {listing(missing)}. As manage_schema = false, ontofn changes no "
            "table: correct the class instead."
        )
    if is_new or missing:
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


def _format_version(connection: sa.Connection, database: Database) -> int:
    """Return the format version, or 0 if it has none. Raise `StorageError` if it is too new."""
    if not sa.inspect(connection).has_table(tables.format_version.name, database.own_schema):
        return 0
    version = connection.scalar(sa.select(sa.func.max(tables.format_version.c.version))) or 0
    if version > tables.FORMAT_VERSION:
        raise StorageError(
            f"The database has format version {version}, written by a newer ontofn. This one "
            f"reads up to version {tables.FORMAT_VERSION}: upgrade ontofn."
        )
    return version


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
