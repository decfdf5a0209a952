"""Orders a plan's changes so that a database which checks each statement accepts them.

An object is created before others refer to it, and deleted after they have let go of it. A
unique value is given up before it is taken.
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
    """Each round depends only on earlier ones. A change in a cycle becomes several."""
    rounds, stuck = _sorted(changes, schema)
    if stuck:
        first, middle, last = zip(*(_loosened(change, schema) for change in stuck), strict=True)
        later_rounds, still_stuck = _sorted(list(filter(None, middle)), schema)
        rounds += [[*filter(None, first)], *later_rounds, still_stuck, [*filter(None, last)]]
    return rounds


def _sorted(changes: list[Change], schema: Schema) -> tuple[list[list[Change]], list[Change]]:
    """The changes that can be ordered, and those that wait on a cycle."""
    sorter: TopologicalSorter[Hashable] = TopologicalSorter()
    free, waiting = [], {}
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
    """What must have happened before a change, and what happens with it."""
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
    for name, target in _constrained(type_schema):
        if values and (value := values.get(name)) is not None:
            if target is None:
                yield ("freed", type_schema, name, value)
            elif (target, value) != (type_schema, change.key):
                yield (event, target, value)


def _loosened(change: Change, schema: Schema) -> tuple[Change | None, ...]:
    """Split a change in three, with its optional constrained properties null in the middle."""
    type_schema = schema.types[change.type]
    names = {name for name, _ in _constrained(type_schema) if type_schema.properties[name].nullable}
    held = {name: None for name in change.before or () if name in names}
    taken = {name: value for name, value in (change.after or {}).items() if name in names}
    middle = replace(
        change,
        before=change.before and change.before | held,
        after=change.after and change.after | dict.fromkeys(taken),
    )
    first, last = (replace(change, kind="edit", after=values) for values in (held, taken))
    return first if held else None, middle, last if taken else None


@lru_cache(maxsize=1024)
def _constrained(type_schema: TypeSchema) -> list[tuple[str, TypeSchema | None]]:
    """Foreign keys with their targets, and properties in a unique constraint with None."""
    table = type_schema.table
    constraints = [each for each in table.constraints if isinstance(each, sa.UniqueConstraint)]
    indexes = [each for each in table.indexes if each.unique]
    unique = {
        column for group in (constraints, indexes) for each in group for column in each.columns
    }
    return [
        *((each.property.name, each.target) for each in type_schema.references),
        *(
            (name, None)
            for name, each in type_schema.properties.items()
            if each.column in unique and each.kind.comparable
        ),
    ]
