"""Gives new objects the keys that the database generates."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from ontology.plan import Change, Plan, Values
from ontology.schema.model import Schema
from ontology.store.db.dialect import Dialect
from ontology.values import NewKey


def generated_keys(
    changes: list[Change],
    schema: Schema,
    connection: sa.Connection,
    dialect: Dialect,
    *,
    spend: bool,
) -> dict[NewKey, Any]:
    """Return a generated key for each new object that has only a placeholder.

    Without `spend`, as in a rehearsal, the keys are not used up.
    """
    created: dict[str, list[Any]] = defaultdict(list)
    for change in changes:
        if change.kind == "create":
            created[change.type].append(change.key)
    generated: dict[NewKey, Any] = {}
    for type_name, keys in created.items():
        if waiting := [key for key in keys if isinstance(key, NewKey)]:
            key = schema.types[type_name].key
            highest = connection.scalar(sa.select(sa.func.max(key.column))) or 0
            above = max([highest, 0, *(each for each in keys if not isinstance(each, NewKey))])
            values = dialect.next_keys(connection, key, len(waiting), above, spend=spend)
            generated.update(zip(waiting, map(key.accept, values), strict=True))
    return generated


def with_keys(plan: Plan, keys: Mapping[NewKey, Any]) -> Plan:
    """Return the plan with these placeholders filled in, also where other objects refer to them."""

    def filled(value: Any) -> Any:
        return keys.get(value, value) if isinstance(value, NewKey) else value

    def each_filled(values: Values | None) -> Values | None:
        if values is None:
            return None
        return {name: filled(value) for name, value in values.items()}

    if not keys:
        return plan
    changes = [
        Change(c.kind, c.type, filled(c.key), c.before, each_filled(c.after)) for c in plan.changes
    ]
    automatic = {(name, filled(key)): each for (name, key), each in plan.automatic.items()}
    diffs = [replace(each, key=filled(each.key)) for each in plan.diffs]
    return replace(plan, changes=changes, automatic=automatic).with_diffs(diffs)
