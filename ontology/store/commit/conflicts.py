"""Whether the data are still what a plan was made on, and if not, what to say of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from ontology.errors import Conflict, OntologyError, ReadsMoved, StorageError, brief, listing
from ontology.plan import Change, Plan, Values
from ontology.reads import Read
from ontology.schema.model import TypeSchema
from ontology.store.planning.integrity import ChangesByType, broken_references, by_type
from ontology.store.planning.links import moved_pairs
from ontology.store.read.reader import Reader


@dataclass(frozen=True)
class Conflicts:
    reader: Reader
    """That of the plan's user."""
    viewer: Reader
    """That of whoever is told, on the same connection."""

    def check_writes(self, changes: list[Change]) -> None:
        objects = by_type(changes, self.reader)
        moved = [*self._moved_objects(objects)]
        around = [*broken_references(objects, self.reader)]
        around += moved_pairs([each for each in changes if each.is_link], objects, self.reader)
        if around and self.viewer.access.user:
            around = ["Its links, or the objects that they lead to, have changed."]
        if moved or around:
            raise Conflict.about(listing(moved + around, separator=" "))

    def check_reads(self, plan: Plan) -> None:
        if moved := [self._named(read) for read in plan.reads if self._has_moved(read)]:
            names = listing(list(dict.fromkeys(moved)))
            raise ReadsMoved.about(f"What its code read has changed: {names}.")

    def _has_moved(self, read: Read) -> bool:
        try:
            return read.has_moved(self.reader)
        except (StorageError, Conflict):
            raise
        except OntologyError:  # The schema or a grant no longer allows it.
            return True

    def _named(self, read: Read) -> str:
        type_schema = self.reader.schema.types.get(read.type)
        if type_schema is None or read.select or read.aggregation:
            return f"a query of {read.type}"
        key = type_schema.key.operand(read.key)
        is_own = self.viewer.access.user is self.reader.access.user
        is_known = is_own or self.viewer.existing(type_schema, [key])
        return type_schema.label(key) if is_known else f"a {read.type}"

    def _moved_objects(self, changes: ChangesByType) -> Iterator[str]:
        for type_schema, by_key in list(changes.items()):
            names = {name for change in by_key.values() for name in change.before or ()}
            rows = self.reader.having(type_schema.key, by_key, names)
            stored = {row[type_schema.key.name]: row for row in rows}
            for key, change in by_key.items():
                yield from self._differences(type_schema, change, stored.get(key))

    def _differences(
        self, type_schema: TypeSchema, change: Change, stored: Values | None
    ) -> Iterator[str]:
        if change.before is None or stored is None:
            if change.before is not stored:
                yield f"{type_schema.label(change.key)} was {'created' if stored else 'deleted'}."
            return
        for name, value in change.before.items():
            if stored[name] != value:
                now = "has changed" if self.viewer.access.user else f"is now {brief(stored[name])}"
                yield f"The {name} of {type_schema.label(change.key)} {now}."
