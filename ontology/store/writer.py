"""Writes a plan's changes to the users' tables."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from ontology.edits import EditKind
from ontology.errors import brief
from ontology.schema.model import Schema, TypeSchema
from ontology.store.ordering import in_rounds
from ontology.store.plan import Change
from ontology.store.planner import refusal

_KEY = "ontofn_key"


def write_changes(connection: sa.Connection, changes: list[Change], schema: Schema) -> None:
    for round_ in in_rounds(changes, schema):
        batches: dict[tuple[EditKind, str, tuple[str, ...]], list[Change]] = defaultdict(list)
        for change in round_:
            batches[change.kind, change.type, tuple(change.after or ())].append(change)
        for (kind, type_name, _), batch in batches.items():
            _write_batch(connection, kind, schema.types[type_name], batch)


def _write_batch(
    connection: sa.Connection, kind: EditKind, described: TypeSchema, batch: list[Change]
) -> None:
    """Write like changes in one statement. If one breaks a constraint, find it by halving."""
    try:
        with connection.begin_nested():
            connection.execute(_statement(kind, described), list(_parameters(batch, described)))
    except IntegrityError as error:
        if len(batch) == 1:
            raise refusal([_violation(batch[0], described, error)]) from None
        for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
            _write_batch(connection, kind, described, half)


def _statement(kind: EditKind, described: TypeSchema) -> sa.Executable:
    # A bare table, so that SQLAlchemy adds no default that the plan did not show.
    columns = (sa.column(column.name, column.type) for column in described.table.columns)
    table = sa.table(described.table.name, *columns, schema=described.table.schema)
    if kind == "create":
        return table.insert()
    statement = table.update() if kind == "edit" else table.delete()
    return statement.where(table.c[described.key.column.name] == sa.bindparam(_KEY))


def _parameters(batch: list[Change], described: TypeSchema) -> Iterator[dict[str, Any]]:
    columns = {name: each.column.name for name, each in described.properties.items()}
    for change in batch:
        values = {columns[name]: value for name, value in (change.after or {}).items()}
        yield values if change.kind == "create" else {**values, _KEY: change.key}


def _violation(change: Change, described: TypeSchema, error: IntegrityError) -> str:
    values = ", ".join(f"{name}={brief(value)}" for name, value in (change.after or {}).items())
    return (
        f"{described.label(change.key)} breaks a constraint of the database ({error.orig}). "
        f"Its new values: {values or 'none'}. Choose values that meet the constraint."
    )
