"""Answers two questions on a large entry without loading its changes.

They are whether a user sees all of it, and which of its objects later actions have changed.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import sqlalchemy as sa

from ontology.plan import Change
from ontology.query.predicates import EVERYTHING, And, Not, Or, Predicate, Reached
from ontology.schema.model import Schema, TypeSchema
from ontology.store.db.tables import actions
from ontology.store.db.tables import changes as stored
from ontology.store.read.reader import Reader

Keys = Mapping[str, Collection[str]]
"""The keys of some objects, each as JSON, by the name of their type."""


@dataclass(frozen=True)
class Footprint:
    """The types, properties and links that some changes touch."""

    properties: dict[str, list[str]]
    """The properties on either side of a change, by type. The ends of a link have none."""
    links: dict[str, list[str]]
    has_only_edits: bool

    @classmethod
    def of(cls, changes: Sequence[Change]) -> Self:
        properties: dict[str, set[str]] = defaultdict(set)
        links: dict[str, set[str]] = defaultdict(set)
        for change in changes:
            names = links if change.is_link else properties
            names[change.type].update(change.before or (), change.after or ())
        return cls(
            {name: sorted(properties[name]) for name in sorted({*properties, *links})},
            {name: sorted(each) for name, each in links.items()},
            all(change.kind == "edit" for change in changes),
        )

    def is_declared(self, schema: Schema) -> bool:
        """Return whether the project still declares all that it names."""
        return all(
            name in schema.types
            and schema.types[name].properties.keys() >= set(properties)
            and schema.types[name].links.keys() >= set(self.links.get(name, ()))
            for name, properties in self.properties.items()
        )

    def is_visible(self, reader: Reader, keys: Callable[[], Keys], number: int | None) -> bool:
        """Return true if the user is sure to see every change whole, as `through_grants` decides.

        `keys` loads the keys of the changed objects, which a grant with a condition needs.
        Other actions since the changes come after `number`, which is None if none is applied.
        """
        conditions = self._conditions(reader)
        if not conditions:
            return True
        return self.has_only_edits and all(
            self._holds_throughout(reader, type_schema, And(tuple(parts)), keys(), number)
            for type_schema, parts in conditions.items()
        )

    def _conditions(self, reader: Reader) -> dict[TypeSchema, list[Predicate]]:
        """Return what the objects of each type must meet for their changes to be seen whole."""
        access, types = reader.access, reader.schema.types
        names = {types[name]: properties for name, properties in self.properties.items()}
        for name, links in self.links.items():
            for link in links:
                names.setdefault(types[name].links[link].target, [])
        conditions = {}
        for type_schema, properties in names.items():
            masks = (access.mask(type_schema, name) for name in properties)
            grants = [access.visible(type_schema), *masks]
            if parts := [each for each in grants if each is not EVERYTHING]:
                conditions[type_schema] = parts
        return conditions

    def _holds_throughout(
        self, reader: Reader, type_schema: TypeSchema, grant: Predicate, keys: Keys, n: int | None
    ) -> bool:
        """Return whether the objects meet a grant now, and nothing has changed what it tests."""
        name = type_schema.name
        tested = set(_tested_by(grant))
        # `through_grants` follows no link and searches no file, so there those match nothing.
        plain = type_schema.properties.keys() - {each.name for each in type_schema.media}
        if not tested <= plain - {*self.properties[name]}:
            return False
        if n is not None and changed_after(reader, n, {name: tested})[name].intersection(
            keys[name]
        ):
            return False
        try:
            wanted = [*map(type_schema.key.kind.base.check, json.loads(_as_list(keys[name])))]
        except ValueError:  # The keys predate a migration.
            return False
        return len(reader.keys_where(type_schema, wanted, grant)) == len(wanted)


def changed_after(
    reader: Reader, number: int, properties: Mapping[str, Collection[str]]
) -> defaultdict[str, set[str]]:
    """Return the keys of the objects that actions after this number may have changed.

    An edit counts only if it set one of these properties, which are given by type.
    """
    has_type = (actions.c.counts.contains(f'"{name}":', autoescape=True) for name in properties)
    later = sa.select(actions.c.number).where(actions.c.number > number, sa.or_(*has_type))
    names = {name for each in properties.values() for name in each}
    sets_one = (stored.c.after.contains(f'"{name}":', autoescape=True) for name in names)
    matters = sa.or_(stored.c.kind.in_(["create", "delete"]), *sets_one)
    # With no test of the type, the database goes by the actions, and not through a type's history.
    query = sa.select(stored.c.type, stored.c.key).where(stored.c.action_number.in_(later), matters)
    found = defaultdict(set)
    for type_name, key in reader.rows(query):
        found[type_name].add(key)
    return found


def _tested_by(grant: Predicate) -> Iterator[str]:
    """Yield the name of each property that a filter tests, and of each link that it follows."""
    match grant:
        case And(parts) | Or(parts):
            yield from (name for part in parts for name in _tested_by(part))
        case Not(part):
            yield from _tested_by(part)
        case Reached():
            yield f"{grant.type}.{grant.link}"
        case _:
            yield grant.property


def _as_list(keys: Iterable[str]) -> str:
    return f"[{','.join(keys)}]"
