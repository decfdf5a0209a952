"""Finds the keys that an object had before its file was renamed in a live folder."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from ontology.history.folder_sync import RENAMED, SYNC, is_folder_sync
from ontology.store.db.tables import actions, changes
from ontology.store.read.reader import Reader
from ontology.values import to_record


@dataclass(frozen=True)
class FormerKey:
    """A key that an object had, from one action up to the one that renamed it."""

    key: str
    first_action: int
    last_action: int


@dataclass(frozen=True)
class ObjectKeys:
    """The keys under which the history has recorded one object."""

    type: str
    present: Any
    former: list[FormerKey]

    def at(self, action_number: int) -> list[Any]:
        """Return the keys whose changes in this action belong to the object's history."""
        former = (x.key for x in self.former if x.first_action <= action_number <= x.last_action)
        return [self.present, *former]

    def spans(self) -> list[tuple[Any, sa.ColumnElement[bool]]]:
        """Return each key, with the condition for the stored changes of the time when it held."""
        number = changes.c.action_number
        former = ((x.key, number.between(x.first_action, x.last_action)) for x in self.former)
        return [(self.present, sa.true()), *former]

    def condition(self) -> sa.ColumnElement[bool]:
        """Return the condition that selects the changes that are stored under the object."""
        has_key = ((changes.c.key == to_record(key)) & when for key, when in self.spans())
        return (changes.c.type == self.type) & sa.or_(*has_key)


def keys_of(
    reader: Reader, type_name: str, key: Any, sees_rename: Callable[[int, str, str], bool]
) -> ObjectKeys:
    """Return an object's keys, as far back as the user may follow its renames.

    `sees_rename` takes an action's number, the old key and the new one.
    """
    former: list[FormerKey] = []
    new = key
    creation = _creation(reader, type_name, key) if isinstance(key, str) else None
    while creation and (old := _renamed_from(creation, new)):
        renaming = creation.number
        if not sees_rename(renaming, old, new):
            break
        creation = _creation(reader, type_name, old, actions.c.number < renaming)
        former.append(FormerKey(old, creation.number if creation else 0, renaming))
        new = old
    return ObjectKeys(type_name, key, former)


def _creation(
    reader: Reader, type_name: str, key: str, *only: sa.ColumnElement[bool]
) -> sa.Row[Any] | None:
    """Return the latest action that created an object with this key."""
    of_sync = sa.case((actions.c.action == SYNC, actions.c.parameters), else_="{}")
    query = (
        sa.select(actions.c.number, of_sync.label("parameters"))
        .join_from(changes, actions)
        .where(changes.c.type == type_name, changes.c.key == to_record(key))
        .where(changes.c.kind == "create", *only)
    )
    rows = reader.rows(query.order_by(changes.c.action_number.desc()).limit(1))
    return rows[0] if rows else None


def _renamed_from(creation: sa.Row[Any], key: str) -> str | None:
    parameters = json.loads(creation.parameters)
    renames = parameters.get(RENAMED, {}) if is_folder_sync(SYNC, parameters) else {}
    return next((old for old, new in renames.items() if new == key), None)
