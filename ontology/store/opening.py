"""Opening a database: checks its format, and creates the tables that it lacks."""

import sqlalchemy as sa

from ontology.errors import ProjectError, StorageError, listing
from ontology.schema.model import Schema
from ontology.store import tables
from ontology.store.database import Database


def prepare(database: Database, schema: Schema) -> None:
    with database.reading() as connection:
        if not _unrecorded_tables(connection, schema) and _is_ours(connection):
            return
    # Looked for again under the write lock, as another process may be opening it too.
    with database.writing() as connection:
        names = _unrecorded_tables(connection, schema)
        if database.own_schema:
            connection.execute(sa.schema.CreateSchema(database.own_schema, if_not_exists=True))
        tables.metadata.create_all(connection)
        schema.metadata.create_all(connection)
        if connection.scalar(sa.select(tables.format_version.c.version)) is None:
            connection.execute(tables.format_version.insert().values(version=tables.FORMAT_VERSION))
        record = tables.declared_tables
        connection.execute(record.delete().where(record.c.name.in_(names)))
        for name in names:
            connection.execute(record.insert().values(name=name))
        connection.commit()


def _unrecorded_tables(connection: sa.Connection, schema: Schema) -> set[str]:
    """The tables to create or record. Raises if the database cannot serve this schema."""
    inspector = sa.inspect(connection)
    present = set(inspector.get_table_names())
    recorded: set[str] = set()
    if _is_ours(connection):
        _check_format(connection)
        recorded = present & set(connection.scalars(sa.select(tables.declared_tables.c.name)))
    declared = set(schema.metadata.tables)
    _check_for_renames(gone=recorded - declared, new=declared - present)
    for name in declared & present:
        _check_columns(schema.metadata.tables[name], inspector)
    return declared - recorded


def _is_ours(connection: sa.Connection) -> bool:
    return sa.inspect(connection).has_table(tables.format_version.name)


def _check_format(connection: sa.Connection) -> None:
    version = connection.scalar(sa.select(sa.func.max(tables.format_version.c.version))) or 0
    if version > tables.FORMAT_VERSION:
        raise StorageError(
            f"The database has format version {version}, written by a newer ontofn. This one "
            f"reads up to version {tables.FORMAT_VERSION}: upgrade ontofn."
        )


def _check_for_renames(gone: set[str], new: set[str]) -> None:
    if gone and new:
        raise ProjectError(
            f"The table {listing(sorted(gone))} is no longer declared, and {listing(sorted(new))} "
            "is new. If a class was renamed, set its __tablename__ to the old name."
        )


def _check_columns(table: sa.Table, inspector: sa.Inspector) -> None:
    present = {column["name"] for column in inspector.get_columns(table.name)}
    if missing := [column.name for column in table.columns if column.name not in present]:
        raise ProjectError(
            f"The table {table.name} has no column {listing(missing)}, which its class declares. "
            "Add it to the database, or take it out of the class."
        )
