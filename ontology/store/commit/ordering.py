"""Orders a plan's changes so that a database which checks each statement accepts them.

An object is created before others refer to it, and deleted after they have stopped referring to it.
A unique value is given up before another object takes it.
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

import sqlalchemy as sa

from ontology.plan import Change, Values
from ontology.schema.model import Schema, TypeSchema


def in_rounds(changes: list[Change], schema: Schema) -> list[list[Change]]:
    """Group the changes into rounds, each of which depends only on earlier rounds.

    A change in a cycle is split into several, which set its optional constrained properties last.
    """
    rounds, stuck = _sorted(changes, schema)
    if stuck:
        first, middle, last = zip(
            *(_split_for_cycle(change, schema) for change in stuck), strict=True
        )
        later_rounds, still_stuck = _sorted([each for each in middle if each], schema)
        rounds.append([each for each in first if each])
        rounds += later_rounds
        rounds.append(still_stuck)
        rounds.append([each for each in last if each])
    return rounds


def _sorted(changes: list[Change], schema: Schema) -> tuple[list[list[Change]], list[Change]]:
    """Return the rounds of changes that can be ordered, and the changes that wait on a cycle."""
    sorter: TopologicalSorter[Hashable] = TopologicalSorter()
    free = []
    waiting = {}
    for index, change in enumerate(changes):
        needs, gives = _events(change, schema.types[change.type])
        if not needs and not gives:
            free.append(change)
            continue
        waiting[index] = change
        sorter.add(index, *needs)
        for event in gives:
            sorter.add(event, index)
    with suppress(CycleError):
        sorter.prepare()
    rounds = [free]
    while ready := sorter.get_ready():
        rounds.append([waiting.pop(node) for node in ready if isinstance(node, int)])
        sorter.done(*ready)
    return rounds, list(waiting.values())


def _events(change: Change, type_schema: TypeSchema) -> tuple[set[Hashable], set[Hashable]]:
    """Return the events that must happen before a change, and the events that it brings about."""
    needs: set[Hashable] = set()
    gives: set[Hashable] = set()
    if type_schema.referrers and change.kind == "create":
        gives.add(("created", type_schema, change.key))
    if type_schema.referrers and change.kind == "delete":
        needs.add(("released", type_schema, change.key))
    if _constrained(type_schema):
        needs.update(_claims(change, type_schema, change.after, "created"))
        gives.update(_claims(change, type_schema, change.before, "released"))
    return needs, gives


def _claims(
    change: Change, type_schema: TypeSchema, values: Values | None, event: str
) -> Iterator[Hashable]:
    """Yield an event for each unique value, and each foreign key, among `values`.

    `event` is what the foreign key's target must undergo: "created" or "released".
    """
    for name, target in _constrained(type_schema):
        value = values.get(name) if values else None
        if value is None:
            continue
        if target is None:
            yield ("freed", type_schema, name, value)
        elif (target, value) != (type_schema, change.key):  # An object may refer to itself.
            yield (event, target, value)


def _split_for_cycle(change: Change, schema: Schema) -> tuple[Change | None, ...]:
    """Split a change in three, so that its optional constrained properties are null in the middle.

    The first part clears their old values and the last sets the new ones. Either may be None.
    """
    type_schema = schema.types[change.type]
    names = {name for name, _ in _constrained(type_schema) if type_schema.properties[name].nullable}
    held = {name: None for name in change.before or () if name in names}
    taken = {name: value for name, value in (change.after or {}).items() if name in names}
    middle = replace(
        change,
        before=None if change.before is None else change.before | held,
        after=None if change.after is None else change.after | dict.fromkeys(taken),
    )
    first = replace(change, kind="edit", after=held) if held else None
    last = replace(change, kind="edit", after=taken) if taken else None
    return first, middle, last


@lru_cache(maxsize=1024)
def _constrained(type_schema: TypeSchema) -> list[tuple[str, TypeSchema | None]]:
    """Return each foreign key's name with its target, and each unique property's name with None."""
    table = type_schema.table
    constraints = [each for each in table.constraints if isinstance(each, sa.UniqueConstraint)]
    indexes = [each for each in table.indexes if each.unique]
    unique = {
        column for group in (constraints, indexes) for each in group for column in each.columns
    }
    constrained: list[tuple[str, TypeSchema | None]] = [
        (each.property.name, each.target) for each in type_schema.references
    ]
    for name, each in type_schema.properties.items():
        if each.column in unique and each.kind.comparable:
            constrained.append((name, None))
    return constrained
