"""Filters past and proposed changes by a user's grants."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from ontology.plan import Change, Target, Values
from ontology.query.in_memory import holds
from ontology.query.predicates import EVERYTHING, Predicate
from ontology.schema.access import NOTHING
from ontology.schema.model import TypeSchema
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import changes as stored
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import change_from
from ontology.values import NewKey, to_record


def through_grants(
    changes: Sequence[Change], reader: Reader, number: int | None = None
) -> list[Change]:
    """Return the changes that the reader's user may see, without the values that they may not.

    A change shows only if its object was visible before it and after it, and still is. A value
    that fails the same test becomes None.

    `number` is the action's number in the history, or None for a proposal.
    """
    if reader.access.user is None:
        return list(changes)
    visibility = _Visibility(reader, changes, number)
    return [shown for shown in map(visibility.shown, changes) if shown]


class _Visibility:
    """Decides what a user may see of one action's changes, from the states of its objects."""

    def __init__(self, reader: Reader, changes: Sequence[Change], number: int | None) -> None:
        self._reader = reader
        self._access = reader.access
        self._then: dict[Target, Values | None] = {}
        """Each object as the action left it."""
        self._last: dict[Target, Values | None] = {}
        """Each object as it is now, or was when deleted, even if its key has been reused."""
        keys: dict[TypeSchema, set[Any]] = defaultdict(set)
        for type_schema, key in (end for change in changes for end in self._ends(change)):
            if self._access.visible(type_schema) is not NOTHING and _is_key(type_schema, key):
                keys[type_schema].add(key)
        for type_schema, wanted in keys.items():
            for row in reader.rows_with_value(type_schema.key, wanted):
                target = type_schema.name, row[type_schema.key.name]
                self._then[target] = self._last[target] = row
            if number is not None:
                self._rewind(type_schema, wanted, number)
        for change in changes:
            if change.kind == "delete" or (change.kind == "create" and number is None):
                self._then[change.target] = self._last[change.target] = (
                    change.before or change.after
                )

    def shown(self, change: Change) -> Change | None:
        """Return the change with None for each hidden value, or None if all of it is hidden."""
        ends = list(self._ends(change))
        if change.is_link:
            seen = (
                self._holds(self._access.visible(t), self._states((t.name, k))) for t, k in ends
            )
            return change if len(ends) == 2 and all(seen) else None
        if not ends:
            return None
        [(type_schema, _)] = ends
        then, last = self._states(change.target)
        sides = [side for side in (change.before, change.after) if side]
        states = [last, *(then | side if then else None for side in sides)]
        if not self._holds(self._access.visible(type_schema), states):
            return None
        hidden = {
            name
            for name in sides[0]
            if name not in type_schema.properties
            or not self._holds(self._access.mask(type_schema, name), states)
        }
        if change.kind == "edit" and hidden.issuperset(sides[0]):
            return None
        return change.without(hidden)

    def _states(self, target: Target) -> list[Values | None]:
        return [self._then.get(target), self._last.get(target)]

    def _ends(self, change: Change) -> Iterator[tuple[TypeSchema, Any]]:
        """Yield the type and key of the change's object and, for a link, of its other end."""
        if type_schema := self._reader.schema.types.get(change.type):
            yield type_schema, change.key
            for name, key in change.far_end.items():
                if link := type_schema.links.get(name):
                    yield link.target, key

    def _rewind(self, type_schema: TypeSchema, keys: set[Any], number: int) -> None:
        """Work out these objects' earlier states, by taking back each later action in turn."""
        later = sa.select(stored.c.kind, stored.c.key, stored.c.before).where(
            stored.c.type == type_schema.name,
            stored.c.action_number > number,
            stored.c.kind.in_(["create", "edit", "delete"]),
        )
        later = later.order_by(stored.c.action_number.desc())
        for some in chunks(map(to_record, keys), MOST_PARAMETERS):
            for kind, key, before in self._reader.rows(later.where(stored.c.key.in_(some))):
                values = json.loads(before or "null")
                change = change_from(
                    kind, type_schema.name, json.loads(key), values, None, self._reader
                )
                if kind != "edit":
                    self._then[change.target] = self._last[change.target] = change.before
                elif then := self._then.get(change.target):
                    self._then[change.target] = then | (change.before or {})

    @staticmethod
    def _holds(grant: Predicate, states: Iterable[Values | None]) -> bool:
        """Return whether a grant's condition is true of the object in every one of these states."""
        try:
            return grant is EVERYTHING or all(values and holds(grant, values) for values in states)
        except (KeyError, TypeError, AttributeError):  # The values predate a migration.
            return False


def _is_key(type_schema: TypeSchema, key: object) -> bool:
    """Return whether a stored key is still a valid key of its type, and is no placeholder."""
    try:
        return not isinstance(key, NewKey) and type_schema.key.kind.base.check(key) == key
    except ValueError:
        return False
