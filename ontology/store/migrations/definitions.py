"""Records how each table was declared when it was last made or migrated.

The record tells a renamed class from a new one, and the project's tables from those of other
programs. It also holds what the database cannot say: on SQLite a decimal, a list and a file are all
text.
"""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from ontology.schema.columns import ExactDecimal
from ontology.schema.kinds import Kind
from ontology.schema.model import Schema, TypeSchema
from ontology.store.db.tables import declared_tables
from ontology.store.records import history, sync_folders
from ontology.store.records.overviews import drop_all_overviews


@dataclass(frozen=True)
class ColumnDefinition:
    """How one column was declared. These fields are part of the storage format."""

    property: str
    family: str
    """The kind of value, such as `text`, `array of text` or `decimal(8, 2)`."""
    sql_type: str
    nullable: bool


@dataclass(frozen=True)
class Definition:
    """How one table was declared. These fields are part of the storage format."""

    type: str | None
    """The object type's name, or None for the table of a many-to-many link."""
    columns: dict[str, ColumnDefinition]
    checks: list[str]
    indexes: list[str]
    keys: list[str]


Definitions = dict[str, Definition]
_DROPPED = " (dropped)"
_json = TypeAdapter(Definition)


def declared(schema: Schema, dialect: sa.Dialect) -> Definitions:
    """Return the definition of each table that the classes declare now, by the table's name."""
    types = {type_schema.table: type_schema for type_schema in schema}
    tables = schema.metadata.tables.values()
    return {table.name: _define(table, types.get(table), dialect) for table in tables}


def recorded(connection: sa.Connection) -> Definitions:
    """Return the recorded definition of each table that still exists, declared or not."""
    present = set(sa.inspect(connection).get_table_names())
    rows = connection.execute(sa.select(declared_tables))
    return {name: _json.validate_json(definition) for name, definition in rows if name in present}


def record(connection: sa.Connection, old: Definitions, new: Definitions) -> None:
    """Replace the recorded definitions, and rename types and properties in the history to match.

    `old` and `new` are both keyed by the tables' present names.
    """
    drop_all_overviews(connection)
    connection.execute(declared_tables.delete())
    for name, definition in new.items():
        encoded = _json.dump_json(definition).decode()
        connection.execute(declared_tables.insert().values(name=name, definition=encoded))
    kept = [(old[name], new[name]) for name in old.keys() & new.keys()]
    types = {a.type: b.type for a, b in kept if a.type and b.type and a.type != b.type}
    dropped_types = [x.type for name, x in old.items() if x.type and name not in new]
    sync_folders.follow_types(connection, types, dropped_types)
    # Mark dropped types, or a later type of the same name would show their history to its users.
    types |= {name: name + _DROPPED for name in dropped_types}
    history.rename_types(connection, types)
    for before, after in kept:
        shared = before.columns.keys() & after.columns.keys()
        names = {before.columns[name].property: after.columns[name].property for name in shared}
        dropped = (each.property for name, each in before.columns.items() if name not in shared)
        names |= {name: name + _DROPPED for name in dropped}
        if after.type and any(was != now for was, now in names.items()):
            history.rename_properties(connection, after.type, names)


def checks_of(table: sa.Table) -> list[sa.CheckConstraint]:
    """Return a table's check constraints, including those declared on its columns."""
    constraints = [*table.constraints, *(x for column in table.columns for x in column.constraints)]
    return [each for each in constraints if isinstance(each, sa.CheckConstraint)]


def _define(table: sa.Table, type_schema: TypeSchema | None, dialect: sa.Dialect) -> Definition:
    properties = {p.column.name: p for p in type_schema.properties.values()} if type_schema else {}
    columns = {}
    for column in table.columns:
        subject = properties.get(column.name)
        columns[column.name] = ColumnDefinition(
            subject.name if subject else column.name,
            _family(subject.kind, column) if subject else "",
            column.type.compile(dialect),
            bool(column.nullable),
        )
    checks = (
        str(each.sqltext.compile(compile_kwargs={"literal_binds": True, "include_table": False}))
        for each in checks_of(table)
    )
    indexes = (dialect.identifier_preparer.format_index(each).strip('"') for each in table.indexes)
    keys = [*map(_describe_key, table.constraints), *map(_describe_key, table.indexes)]
    return Definition(
        type_schema.name if type_schema else None,
        columns,
        sorted(checks),
        sorted(indexes),
        sorted(set(keys) - {""}),
    )


def _family(kind: Kind, column: sa.Column[Any]) -> str:
    if kind.element:
        return f"array of {_family(kind.element, column)}"
    if isinstance(column.type, ExactDecimal) and column.type.precision:
        return f"decimal({column.type.precision}, {column.type.scale or 0})"
    return kind.family


def _describe_key(constraint: sa.Constraint | sa.Index) -> str:
    """Describe a key or an index in words. Return an empty string for any other constraint."""
    columns = ", ".join(column.name for column in getattr(constraint, "columns", ()))
    match constraint:
        case sa.ForeignKeyConstraint(referred_table=target, ondelete=rule):
            return (
                f"foreign key ({columns}) to {target.name}, on delete {rule or 'no action'}".lower()
            )
        case sa.PrimaryKeyConstraint():
            return f"primary key ({columns})"
        case sa.UniqueConstraint() | sa.Index(unique=True):
            return f"unique ({columns})"
        case sa.Index():
            return f"index ({columns})"
    return ""
