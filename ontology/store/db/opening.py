"""Opening a database: checks its format and its tables, and creates those that it lacks."""

import warnings

import sqlalchemy as sa

from ontology.errors import ProjectError, StorageError, listing
from ontology.schema.model import Schema
from ontology.store.db import tables
from ontology.store.db.database import Database
from ontology.store.migrations import definitions

_OTHER_OWNER = "As manage_schema = false, ontofn changes no table: correct the class instead."


def prepare(database: Database, schema: Schema) -> None:
    with database.reading() as connection:
        if _is_ready(connection, database, schema):
            return
    # Looked at again under the lock, as another process may be opening it too.
    with database.changing_tables() as connection:
        create_own_tables(connection, database)
        if database.manage_schema:
            _create_tables(connection, schema)
        connection.commit()


def create_own_tables(connection: sa.Connection, database: Database) -> None:
    if _is_ours(connection, database):
        return
    if database.own_schema and not sa.inspect(connection).has_schema(database.own_schema):
        connection.execute(sa.schema.CreateSchema(database.own_schema))
    tables.metadata.create_all(connection)
    connection.execute(tables.format_version.insert().values(version=tables.FORMAT_VERSION))


def _is_ready(connection: sa.Connection, database: Database, schema: Schema) -> bool:
    """The quick test, which spares most openings the import of Alembic."""
    is_ours, missing = _is_ours(connection, database), _missing(connection, schema)
    if not database.manage_schema and missing:
        raise ProjectError(f"The database has no {listing(missing)}. {_OTHER_OWNER}")
    if not database.manage_schema or not is_ours or missing:
        return is_ours and not missing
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


def _is_ours(connection: sa.Connection, database: Database) -> bool:
    """Raises if it is a newer ontofn's."""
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
    if {*sa.inspect(connection).get_table_names()} & {*known, *declared}:
        from ontology.store.migrations.comparison import check_only_creates

        check_only_creates(connection, schema, known)
    schema.metadata.create_all(connection)
    definitions.record(connection, known, known | declared)
