"""Writes the history: each applied action, with every value before and after."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime

import sqlalchemy as sa

from ontology.media import File, PropertySource
from ontology.plan import Change, Plan
from ontology.store.db.chunks import ROWS_PER_WRITE, chunks
from ontology.store.db.dialect import Dialect
from ontology.store.db.ids import new_id
from ontology.store.db.statements import Statements
from ontology.store.db.tables import actions, changes, left_out
from ontology.values import to_record


def record(
    connection: sa.Connection, plan: Plan, user: str | None, id: str | None, dialect: Dialect
) -> str:
    """Write the plan into the history under `id`, or else a new id, and return that id."""
    action_id = id or new_id()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for change in plan.changes:
        counts[change.type][change.kind] += 1
    entry = actions.insert().values(
        id=action_id,
        action=plan.action,
        user=user,
        applied_at=datetime.now(UTC),
        parameters=to_record(plan.parameters),
        output=plan.output.replace("\0", "\ufffd"),  # PostgreSQL stores no NUL.
        warnings=to_record(plan.own_warnings()),
        code=plan.code,
        diffs=to_record(plan.diffs),
        counts=to_record(counts),
    )
    number = connection.scalar(entry.returning(actions.c.number))
    sql = Statements(dialect)
    columns = list(changes.columns)
    every = (
        (number, position, *change_columns(each)) for position, each in enumerate(plan.changes)
    )
    for rows in chunks(every, ROWS_PER_WRITE):
        sql.append(connection, columns, rows)
    return action_id


def change_columns(change: Change) -> tuple[str | None, ...]:
    """Return the stored form of a change: its kind, type, key, and values before and after."""
    before = None if change.before is None else to_record(change.before)
    after = None if change.after is None else to_record(change.after)
    return change.kind, change.type, to_record(change.key), before, after


def was_ever_held(connection: sa.Connection, source: PropertySource, file: File) -> bool:
    """Return whether an action replaced or deleted this file on this object."""
    earlier_values = sa.select(changes.c.before).where(
        changes.c.type == source.type,
        changes.c.key == to_record(source.key),
        changes.c.before.contains(file.sha256, autoescape=True),
    )
    held = (
        json.loads(values_json).get(source.property)
        for values_json in connection.scalars(earlier_values).all()
    )
    return asdict(file) in held


def rename_types(connection: sa.Connection, names: Mapping[str, str]) -> None:
    """Rename types throughout the history. `names` maps each old name to the new one."""
    if not names:
        return
    for table in (changes, left_out):
        renamed = sa.case(dict(names), value=table.c.type)
        connection.execute(table.update().where(table.c.type.in_(names)).values(type=renamed))
    # Two names may be swapped, so each first becomes a temporary name that no type can have.
    temporary = {old: f"{number}>" for number, old in enumerate(names)}
    for old in names:
        _rename_in_counts(connection, old, temporary[old])
    for old, new in names.items():
        _rename_in_counts(connection, temporary[old], new)


def _rename_in_counts(connection: sa.Connection, old: str, new: str) -> None:
    """Replace a type's name in the JSON of the counts, where only a type's value is an object."""
    counts = sa.func.replace(actions.c.counts, f'"{old}":{{', f'"{new}":{{')
    connection.execute(actions.update().values(counts=counts))


def rename_properties(connection: sa.Connection, type_name: str, names: Mapping[str, str]) -> None:
    """Rename one type's properties throughout the history."""
    for table in (changes, left_out):
        _rename_properties_in(table, connection, type_name, names)


def _rename_properties_in(
    table: sa.Table, connection: sa.Connection, type_name: str, names: Mapping[str, str]
) -> None:
    def renamed(values_json: str | None) -> str | None:
        if values_json is None:
            return None
        values = json.loads(values_json)
        return to_record({names.get(name, name): value for name, value in values.items()})

    first, second = table.primary_key.columns
    place = first, second
    query = sa.select(*place, table.c.before, table.c.after).where(
        table.c.type == type_name, table.c.kind.not_in(["link", "unlink"])
    )
    wanted = sa.tuple_(sa.bindparam("owner"), sa.bindparam("index"))
    update = table.update().where(sa.tuple_(*place) == wanted)
    for rows in connection.execute(query).partitions(ROWS_PER_WRITE):
        values = [
            {"owner": owner, "index": index, "before": renamed(before), "after": renamed(after)}
            for owner, index, before, after in rows
        ]
        connection.execute(update, values)
