"""Shows changes, past or proposed, through a user's grants."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from ontology.query.evaluating import holds
from ontology.query.predicates import EVERYTHING, Predicate
from ontology.schema.access import NOTHING
from ontology.schema.model import TypeSchema
from ontology.store.images import change_from
from ontology.store.plan import Change, Target, Values
from ontology.store.reader import Reader
from ontology.store.tables import changes as stored
from ontology.values import NewKey, to_record


def through_grants(changes: Sequence[Change], reader: Reader) -> list[Change]:
    """A change shows only if its object is visible before it, after it, and now.

    For an object that is gone, "now" is when it was deleted. Likewise for each value.
    """
    if reader.access.user is None:
        return list(changes)
    lens = _Lens(reader, changes)
    return [shown for change in changes if (shown := lens.shown(change))]


class _Lens:
    def __init__(self, reader: Reader, changes: Sequence[Change]) -> None:
        self._reader = reader
        self._access = reader.access
        self._latest: dict[Target, Values] = {}
        keys: dict[TypeSchema, set[Any]] = defaultdict(set)
        for described, key in (end for change in changes for end in self._ends(change)):
            if self._access.visible(described) is not NOTHING:
                keys[described].add(key)
        for described, wanted in keys.items():
            self._load(described, wanted)
        for change in changes:
            if change.kind == "create":
                self._latest.setdefault(change.target, change.after or {})

    def shown(self, change: Change) -> Change | None:
        ends = list(self._ends(change))
        if change.is_link:
            seen = (
                self._holds(self._access.visible(t), [self._latest.get((t.name, k))])
                for t, k in ends
            )
            return change if len(ends) == 2 and all(seen) else None
        if not ends:
            return None
        [(described, _)], latest = ends, self._latest.get(change.target)
        sides = [side for side in (change.before, change.after) if side]
        images = [latest, *(latest and latest | side for side in sides)]
        if not self._holds(self._access.visible(described), images):
            return None
        hidden = {
            name
            for name in sides[0]
            if name not in described.properties
            or not self._holds(self._access.mask(described, name), images)
        }
        return None if change.kind == "edit" and hidden >= {*sides[0]} else change.without(hidden)

    def _ends(self, change: Change) -> Iterator[tuple[TypeSchema, Any]]:
        if described := self._reader.schema.types.get(change.type):
            yield described, change.key
            for name, key in (
                (change.after or change.before or {}).items() if change.is_link else ()
            ):
                if link := described.links.get(name):
                    yield link.target, key

    def _load(self, described: TypeSchema, keys: set[Any]) -> None:
        usable = {key for key in keys if _is_key(described, key)}
        for row in self._reader.having(described.key, usable):
            self._latest[described.name, row[described.key.name]] = row
        gone = [to_record(key) for key in usable if (described.name, key) not in self._latest]
        is_delete = (stored.c.type == described.name) & (stored.c.kind == "delete")
        for start in range(0, len(gone), 5000):
            deletes = sa.select(stored.c.key, stored.c.before).order_by(stored.c.action_number)
            deletes = deletes.where(is_delete, stored.c.key.in_(gone[start : start + 5000]))
            for delete in self._reader.rows(deletes):
                key, image = map(json.loads, delete)
                change = change_from("delete", described.name, key, image, None, self._reader)
                self._latest[change.target] = change.before or {}

    @staticmethod
    def _holds(grant: Predicate, images: Iterable[Values | None]) -> bool:
        try:
            return grant is EVERYTHING or all(image and holds(grant, image) for image in images)
        except (KeyError, TypeError, AttributeError):  # From before a migration.
            return False


def _is_key(described: TypeSchema, key: object) -> bool:
    try:
        return not isinstance(key, NewKey) and described.key.kind.base.check(key) == key
    except ValueError:
        return False
