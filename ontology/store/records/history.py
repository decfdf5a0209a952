"""The record of applied actions, with each value before and after."""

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
from ontology.store.db.tables import actions, changes
from ontology.values import to_record


def record(
    connection: sa.Connection, plan: Plan, user: str | None, id: str | None, dialect: Dialect
) -> str:
    """Write the plan into the history, and return its id there."""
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
        warnings=to_record(plan.warnings),
        code=plan.code,
        diffs=to_record(plan.diffs),
        counts=to_record(counts),
    )
    number = connection.scalar(entry.returning(actions.c.number))
    sql, columns = Statements(dialect), list(changes.columns)
    every = ((number, position, *_as_json(each)) for position, each in enumerate(plan.changes))
    for rows in chunks(every, ROWS_PER_WRITE):
        sql.append(connection, columns, rows)
    return action_id


def _as_json(change: Change) -> tuple[str | None, ...]:
    before = None if change.before is None else to_record(change.before)
    after = None if change.after is None else to_record(change.after)
    return change.kind, change.type, to_record(change.key), before, after


def once_held(connection: sa.Connection, source: PropertySource, file: File) -> bool:
    """Whether an action replaced or deleted this file on this object."""
    images = sa.select(changes.c.before).where(
        changes.c.type == source.type,
        changes.c.key == to_record(source.key),
        changes.c.before.contains(file.sha256, autoescape=True),
    )
    held = (json.loads(image).get(source.property) for image in connection.scalars(images).all())
    return asdict(file) in held


def rename_types(connection: sa.Connection, names: Mapping[str, str]) -> None:
    if names:
        renamed = sa.case(dict(names), value=changes.c.type)
        connection.execute(changes.update().where(changes.c.type.in_(names)).values(type=renamed))
        # In JSON, where only a type's counts are an object. Marked first, as names may be swapped.
        marks = [(old, f"{number}>") for number, old in enumerate(names)]
        for old, new in [*marks, *((mark, names[old]) for old, mark in marks)]:
            counts = sa.func.replace(actions.c.counts, f'"{old}":{{', f'"{new}":{{')
            connection.execute(actions.update().values(counts=counts))


def rename_properties(connection: sa.Connection, type_name: str, names: Mapping[str, str]) -> None:
    def renamed(image: str | None) -> str | None:
        return image and to_record({names.get(n, n): x for n, x in json.loads(image).items()})

    place = changes.c.action_number, changes.c.position
    query = sa.select(*place, changes.c.before, changes.c.after).where(
        changes.c.type == type_name, changes.c.kind.not_in(["link", "unlink"])
    )
    update = changes.update().where(sa.tuple_(*place) == sa.tuple_(*map(sa.bindparam, "np")))
    for rows in connection.execute(query).partitions(ROWS_PER_WRITE):
        values = [
            {"n": n, "p": p, "before": renamed(a), "after": renamed(b)} for n, p, a, b in rows
        ]
        connection.execute(update, values)
