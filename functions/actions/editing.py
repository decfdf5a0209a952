"""The built-in action `edit_object`, which sets properties of one object."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from functions.actions.operations import Operation
from functions.actions.rules import Rules
from functions.actions.runner import Runner
from functions.actions.seen_values import Seen, check_seen
from functions.loading.catalog import EDIT_OBJECT
from functions.present.json_data import to_json_data
from ontology.edits import ModifyObject, ObjectLocator
from ontology.errors import InvalidValue, Refused
from ontology.plan import Plan, Values
from ontology.query.predicates import EVERYTHING, And
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property
from ontology.store.read.reader import Reader
from ontology.transfer.edit_source import BuiltEdits


@dataclass(frozen=True)
class EditObject(Operation):
    """Set some properties of one object. Its parameters are `type`, `key` and `values`."""

    type: str
    key: Any
    values: Values
    seen: Seen = field(default_factory=dict)
    action = EDIT_OBJECT

    def check(self, runner: Runner, *, is_preview: bool) -> None:
        if not runner.rules.is_built_in_edit(self.action):
            raise Refused(f"The project's own function {self.action} replaces the built-in action.")
        super().check(runner, is_preview=is_preview)

    def plan(self, runner: Runner) -> Plan:
        plan = runner.plan_built_in(self.action, self._edits, {})
        check_seen(plan, self.seen)
        return replace(plan, parameters=self._parameters())

    def identities(self) -> list[Any]:
        return [self._parameters()]

    def _parameters(self) -> Values:
        return dict(to_json_data({"type": self.type, "key": self.key, "values": self.values}))

    def _edits(self, snapshot: Reader) -> BuiltEdits:
        type_schema = snapshot.schema.type_named(self.type)
        if any(type_schema.field_named(name) in type_schema.media for name in self.values):
            raise InvalidValue(f"{self.action} sets no files. Upload the file instead.")
        return BuiltEdits([ModifyObject(ObjectLocator(self.type, self.key), self.values)])


def editable_properties(
    rules: Rules, reader: Reader, type_schema: TypeSchema, key: Any
) -> Iterator[Property]:
    """Yield the properties of this object that the reader's user may set through `edit_object`."""
    if not (rules.is_built_in_edit(EDIT_OBJECT) and rules.may_change(EDIT_OBJECT, type_schema)):
        return
    for subject in type_schema.properties.values():
        is_plain = subject is not type_schema.key and subject not in type_schema.media
        if is_plain and may_set(reader, subject, key, EDIT_OBJECT):
            yield subject


def may_set(reader: Reader, subject: Property, key: Any, action: str) -> bool:
    """Return whether the user's grants let them set this property of one object in `action`."""
    type_schema, access = reader.schema.types[subject.owner], reader.access
    grants = (
        access.readable(type_schema, subject.name),
        access.writable("edit", type_schema, subject.name, action),
    )
    is_unbound = all(each is EVERYTHING for each in grants)
    return is_unbound or bool(reader.keys_where(type_schema, [key], And(grants)))
