"""Finds the later changes that stand in the way of an undo."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ontology.errors import CannotUndo, listing
from ontology.plan import Change, Target, Values
from ontology.schema.model import TypeSchema
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import undeclared_name_in


class Obstacle(NamedTuple):
    """A later change that prevents an undo. `what` says what has happened to the object."""

    change: Change
    what: str
    names: Sequence[str] = ()
    """The properties that have changed, if the obstacle is a later edit."""
    detail: str = ""
    """Why a file's later changes could not be kept."""


def still_declared(changes: Iterable[Change], snapshot: Reader) -> list[Change]:
    """Return the changes without the properties that have been dropped, if any others remain.

    Raise `CannotUndo` if a type or link is no longer declared.
    """
    return [left for change in changes if (left := _still_declared(change, snapshot))]


def present_values(changes: Iterable[Change], snapshot: Reader) -> dict[Target, Values]:
    """Return the present values of the objects that the changes touched."""
    keys: dict[TypeSchema, set[Any]] = defaultdict(set)
    for change in changes:
        if type_schema := snapshot.schema.types.get(change.type):
            keys[type_schema].add(change.key)
    return {
        (type_schema.name, row[type_schema.key.name]): row
        for type_schema, wanted in keys.items()
        for row in snapshot.rows_with_value(type_schema.key, wanted)
    }


def obstacle_to(
    change: Change,
    stored: Values | None,
    snapshot: Reader,
    may_differ: Callable[[Target, str, Values], bool] = lambda *_property: False,
) -> Obstacle | None:
    """Return an obstacle if the object is no longer as the change left it.

    An `onupdate` value changes with any later edit, and so is no obstacle.
    """
    if change.after is None or stored is None:
        is_as_left = change.after is stored
        return (
            None
            if is_as_left
            else Obstacle(change, f"has been {'created' if stored else 'deleted'}")
        )
    automatic = {each.name for each in snapshot.schema.types[change.type].onupdate_properties}
    watched = change.after.keys() - automatic or change.after.keys()
    watched = {name for name in watched if not may_differ(change.target, name, stored)}
    if not (moved := sorted(name for name in watched if stored[name] != change.after[name])):
        return None
    redactor = Redactor(snapshot)
    shown = [name for name in moved if redactor.shows(change.type, name)]
    what = f"its {listing(shown)}" if shown else "a hidden property"
    return Obstacle(change, f"has had {what} changed", moved)


def _still_declared(change: Change, snapshot: Reader) -> Change | None:
    type_schema = snapshot.schema.types.get(change.type)
    if change.is_link or type_schema is None:
        if gone := undeclared_name_in(change, snapshot.schema):
            raise CannotUndo(f"This cannot be undone, since {gone} is no longer declared.")
        return change
    before = _declared_values(change.before, type_schema)
    after = _declared_values(change.after, type_schema)
    return replace(change, before=before, after=after) if before or after else None


def _declared_values(values: Values | None, type_schema: TypeSchema) -> Values | None:
    if values is None:
        return None
    return {name: value for name, value in values.items() if name in type_schema.properties}
