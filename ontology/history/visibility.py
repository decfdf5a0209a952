"""Filters past and proposed changes by a user's grants."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from ontology.plan import Change, Target, Values
from ontology.query.in_memory import holds
from ontology.query.predicates import EVERYTHING, Predicate
from ontology.schema.access import NOTHING, Access
from ontology.schema.model import TypeSchema
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import changes as stored
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import change_from_columns
from ontology.values import NewKey, to_record


def through_grants(
    changes: Sequence[Change], reader: Reader, number: int | None = None
) -> list[Change]:
    """Return the changes that the reader's user may see, without the values that they may not.

    A change shows only if its object was visible before it and after it, and still is. A value
    that fails the same test becomes None.

    `number` is the action's number in the history, or None for a proposal.
    """
    return Visibility(reader, changes, number).shown(changes, number)


class _States(NamedTuple):
    """The states of an object that decide whether a change to it may be seen."""

    then: Values | None = None
    """The object as the action left it."""
    last: Values | None = None
    """The object as it is now, or was when deleted, even if its key has been reused."""


class Visibility:
    """Decides what a user may see of some actions' changes, from the states of their objects.

    It loads the states for all of `changes` at once. `earliest` is the lowest number among their
    actions, or None if they are all proposed.
    """

    def __init__(self, reader: Reader, changes: Iterable[Change], earliest: int | None) -> None:
        self._reader = reader
        self._access = reader.access
        self._now: dict[Target, _States] = {}
        self._earlier: dict[Target, list[tuple[int, _States]]] = defaultdict(list)
        """Each later action on an object, the latest first, with the object's states before it."""
        self._has_conditions = cache(partial(_has_conditions, self._access))
        self._mask = cache(self._access.mask)
        self._visible = cache(self._access.visible)
        if self._access.user:
            self._load(changes, earliest)

    def shown(self, changes: Sequence[Change], number: int | None) -> list[Change]:
        """Return what the user may see of one action's changes, as `through_grants` does."""
        if self._access.user is None:
            return list(changes)
        own = {
            change.target: _States(change.before or change.after, change.before or change.after)
            for change in changes
            if change.kind == "delete" or (change.kind == "create" and number is None)
        }

        def states_of(target: Target) -> _States:
            return own.get(target) or self._states_after(target, number)

        return [shown for change in changes if (shown := self._shown(change, states_of))]

    def _load(self, changes: Iterable[Change], earliest: int | None) -> None:
        keys: dict[TypeSchema, set[Any]] = defaultdict(set)
        for type_schema, key in (end for change in changes for end in self._ends(change)):
            if self._has_conditions(type_schema) and _is_key(type_schema, key):
                keys[type_schema].add(key)
        for type_schema, wanted in keys.items():
            for row in self._reader.rows_with_value(type_schema.key, wanted):
                self._now[type_schema.name, row[type_schema.key.name]] = _States(row, row)
            if earliest is not None:
                self._rewind(type_schema, wanted, earliest)

    def _shown(self, change: Change, states_of: Callable[[Target], _States]) -> Change | None:
        """Return the change with None for each hidden value, or None if all of it is hidden."""
        ends = list(self._ends(change))
        if change.is_link:
            seen = (self._holds(self._visible(t), states_of((t.name, k))) for t, k in ends)
            return change if len(ends) == 2 and all(seen) else None
        if not ends:
            return None
        [(type_schema, _)] = ends
        then, last = states_of(change.target)
        sides = [side for side in (change.before, change.after) if side]
        states = [last, *(then | side if then else None for side in sides)]
        if not self._holds(self._visible(type_schema), states):
            return None
        hidden = {
            name
            for name in sides[0]
            if name not in type_schema.properties
            or not self._holds(self._mask(type_schema, name), states)
        }
        if change.kind == "edit" and hidden.issuperset(sides[0]):
            return None
        return change.without(hidden)

    def _states_after(self, target: Target, number: int | None) -> _States:
        """Return an object's states just after the action with this number, or with None, now."""
        earlier = self._earlier.get(target, [])
        later = 0 if number is None else bisect_left(earlier, -number, key=lambda each: -each[0])
        return earlier[later - 1][1] if later else self._now.get(target, _States())

    def _ends(self, change: Change) -> Iterator[tuple[TypeSchema, Any]]:
        """Yield the type and key of the change's object and, for a link, of its other end."""
        if type_schema := self._reader.schema.types.get(change.type):
            yield type_schema, change.key
            for name, key in change.far_end.items():
                if link := type_schema.links.get(name):
                    yield link.target, key

    def _rewind(self, type_schema: TypeSchema, keys: set[Any], earliest: int) -> None:
        """Work out these objects' earlier states, by taking back each later action in turn."""
        later = sa.select(stored.c.action_number, stored.c.kind, stored.c.key, stored.c.before)
        later = later.where(
            stored.c.type == type_schema.name,
            stored.c.action_number > earliest,
            stored.c.kind.in_(["create", "edit", "delete"]),
        )
        later = later.order_by(stored.c.action_number.desc())
        for some in chunks(map(to_record, keys), MOST_PARAMETERS):
            for number, kind, key, before in self._reader.rows(later.where(stored.c.key.in_(some))):
                change = change_from_columns(
                    self._reader, kind, type_schema.name, key, before, None
                )
                earlier = self._earlier[change.target]
                after = earlier[-1][1] if earlier else self._now.get(change.target, _States())
                earlier.append((number, _before(change, after)))

    @staticmethod
    def _holds(grant: Predicate, states: Iterable[Values | None]) -> bool:
        """Return whether a grant's condition is true of the object in every one of these states."""
        try:
            return grant is EVERYTHING or all(values and holds(grant, values) for values in states)
        except (KeyError, TypeError, AttributeError):  # The values predate a migration.
            return False


def _before(change: Change, after: _States) -> _States:
    """Return an object's states before a change, given those after it."""
    if change.kind != "edit":
        return _States(change.before, change.before)
    return _States(after.then and after.then | (change.before or {}), after.last)


def _has_conditions(access: Access, type_schema: TypeSchema) -> bool:
    """Return whether what the user sees of this type differs from one object to another."""
    masks = (access.mask(type_schema, name) for name in type_schema.properties)
    grants = [access.visible(type_schema), *masks]
    return any(each is not EVERYTHING and each is not NOTHING for each in grants)


def _is_key(type_schema: TypeSchema, key: object) -> bool:
    """Return whether a stored key is still a valid key of its type, and is no placeholder."""
    try:
        return not isinstance(key, NewKey) and type_schema.key.kind.base.check(key) == key
    except ValueError:
        return False
