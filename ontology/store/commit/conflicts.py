"""Detects that the data have changed since a plan was made, and says how."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ontology.errors import Conflict, OntologyError, ReadsMoved, StorageError, brief, listing
from ontology.media import Media
from ontology.plan import Change, Plan, Target, Values
from ontology.reads import Read
from ontology.schema.model import TypeSchema
from ontology.store.planning.integrity import broken_references, by_type
from ontology.store.planning.links import changed_links
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader


class MovedObject(NamedTuple):
    """One way in which an object is no longer as a plan expects."""

    target: Target
    what: str
    """A sentence that says so, without its full stop."""
    names: tuple[str, ...] = ()
    """The property that has changed, unless the object was created or deleted."""


@dataclass(frozen=True)
class Conflicts:
    """Compares a plan with the data that its commit's transaction sees."""

    reader: Reader
    """Reads with the grants of the plan's user."""
    viewer: Reader
    """Reads on the same connection as the user who gets the error, such as an approver."""

    def check_writes(self, changes: list[Change]) -> None:
        """Raise `Conflict` if an object or link that the changes touch is no longer as planned."""
        objects = by_type(changes, self.reader)
        moved = list(dict.fromkeys(f"{each.what}." for each in self.moved_objects(changes)))
        link_problems = list(broken_references(objects, self.reader))
        link_problems += changed_links(
            [each for each in changes if each.is_link], objects, self.reader
        )
        if link_problems and self.viewer.access.user:
            link_problems = ["Its links, or the objects that they lead to, have changed."]
        if moved or link_problems:
            raise Conflict.about(listing(moved + link_problems, separator=" "))

    def check_reads(self, plan: Plan) -> None:
        """Raise `ReadsMoved` if a read that the plan's code made would now give another answer."""
        if moved := [self.named(read) for read in plan.reads if self.has_moved(read)]:
            names = listing(list(dict.fromkeys(moved)))
            raise ReadsMoved.about(f"What its code read has changed: {names}.")

    def has_moved(self, read: Read) -> bool:
        """Return whether a read would now give the plan's user another answer."""
        try:
            return read.has_changed(self.reader)
        except (StorageError, Conflict):
            raise
        except OntologyError:  # The schema or a grant no longer allows it.
            return True

    def named(self, read: Read) -> str:
        """Describe a read, naming only what the viewer may see."""
        if not self._redactor.shows_type(read.type):
            return "data that you cannot see"
        type_schema = self.reader.schema.types.get(read.type)
        if type_schema is None or read.select or read.aggregation:
            return f"a query of {read.type}"
        key = type_schema.key.operand(read.key)
        is_own = self.viewer.access.user is self.reader.access.user
        is_known = is_own or self.viewer.existing(type_schema, [key])
        return type_schema.label(key) if is_known else f"a {read.type}"

    def moved_objects(self, changes: list[Change]) -> Iterator[MovedObject]:
        """Yield each difference between a planned object and the stored one."""
        for type_schema, by_key in by_type(changes, self.reader).items():
            names = {name for change in by_key.values() for name in change.before or ()}
            rows = self.reader.rows_with_value(type_schema.key, by_key, names)
            stored = {row[type_schema.key.name]: row for row in rows}
            for key, change in by_key.items():
                yield from self._differences(type_schema, change, stored.get(key))

    def _differences(
        self, type_schema: TypeSchema, change: Change, stored: Values | None
    ) -> Iterator[MovedObject]:
        """Yield each way in which the stored object differs from `change.before`."""
        if change.before is None or stored is None:
            if change.before is not stored:
                label = self._redactor.label(type_schema, change.key)
                yield MovedObject(
                    change.target, f"{label} was {'created' if stored else 'deleted'}"
                )
            return
        for name, value in change.before.items():
            if stored[name] == value:
                continue
            label = self._redactor.label(type_schema, change.key)
            if not self._redactor.shows(type_schema.name, name):
                what = f"A hidden property of {label} has changed"
            elif self.viewer.access.user or isinstance(stored[name], Media):
                what = f"The {name} of {label} has changed"
            else:
                what = f"The {name} of {label} is now {brief(stored[name])}"
            yield MovedObject(change.target, what, (name,))

    @cached_property
    def _redactor(self) -> Redactor:
        return Redactor(self.viewer)
