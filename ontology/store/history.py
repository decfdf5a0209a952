"""The record of applied actions, with each value before and after."""

import json
import secrets
from dataclasses import asdict
from datetime import UTC, datetime

import sqlalchemy as sa

from ontology.media import File, PropertySource
from ontology.store.plan import Plan
from ontology.store.tables import actions, changes
from ontology.values import to_record


def record(connection: sa.Connection, plan: Plan) -> str:
    """Write the plan into the history, and return its id there."""
    action_id = secrets.token_hex(6)
    entry = actions.insert().values(
        id=action_id,
        action=plan.action,
        applied_at=datetime.now(UTC),
        parameters=to_record(plan.parameters),
        output=plan.output,
        warnings=to_record(plan.warnings),
    )
    number = connection.scalar(entry.returning(actions.c.number))
    rows = [
        {
            "action_number": number,
            "position": position,
            "kind": change.kind,
            "type": change.type,
            "key": to_record(change.key),
            "before": None if change.before is None else to_record(change.before),
            "after": None if change.after is None else to_record(change.after),
        }
        for position, change in enumerate(plan.changes)
    ]
    connection.execute(changes.insert(), rows)
    return action_id


def once_held(connection: sa.Connection, source: PropertySource, file: File) -> bool:
    """Whether an action replaced or deleted this file on this object."""
    images = sa.select(changes.c.before).where(
        changes.c.type == source.type,
        changes.c.key == to_record(source.key),
        changes.c.before.contains(file.sha256, autoescape=True),
    )
    held = (json.loads(image).get(source.property) for image in connection.scalars(images).all())
    return asdict(file) in held
