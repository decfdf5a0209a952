"""The built-in action `edit_object`, which sets properties of one object."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from typing import Any

from functions.actions.operations import CallAction, Operation
from functions.actions.rules import Rules
from functions.actions.runner import Runner
from functions.actions.seen_values import Seen, check_seen
from functions.api import function
from functions.loading.catalog import EDIT_OBJECT
from functions.loading.function import Function
from functions.present.json_data import object_as_key, to_json_data
from ontology.client.calls import Arguments
from ontology.edits import ModifyObject, ObjectLocator, OntologyEdit
from ontology.errors import InvalidValue, Refused
from ontology.plan import Plan
from ontology.query.predicates import EVERYTHING, And
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property
from ontology.schema.structures import json_value
from ontology.store.read.reader import Reader
from ontology.transfer.edit_source import BuiltEdits


@function
def edit_object(type: str, key: str | Any, values: dict[str, Any]) -> list[OntologyEdit]:
    """Set some properties of one object. A key of any kind may be given as text."""
    return [ModifyObject(ObjectLocator(type, key), values)]


@cache
def edit_function() -> Function:
    """Return `edit_object` as a `Function`, which reads and checks its parameters."""
    return Function(edit_object, vars(edit_object)["__ontofn__"])


@dataclass(frozen=True)
class EditObject(Operation):
    """Call `edit_object`. It runs in the host, since it has none of the project's code."""

    parameters: Arguments
    seen: Seen = field(default_factory=dict)
    action = EDIT_OBJECT

    def check(self, runner: Runner, *, is_preview: bool) -> None:
        if not runner.rules.is_built_in_edit(self.action):
            raise Refused(f"The project's own function {self.action} replaces the built-in action.")
        super().check(runner, is_preview=is_preview)

    def plan(self, runner: Runner) -> Plan:
        plan = runner.plan_built_in(self.action, self._edits, as_input(self.parameters))
        check_seen(plan, self.seen)
        return plan

    def identities(self) -> list[Any]:
        return [as_input(self.parameters)]

    def _edits(self, snapshot: Reader) -> BuiltEdits:
        encoded = edit_function().encode_arguments(as_input(self.parameters))
        given = edit_function().decode_arguments(encoded, snapshot)
        type_schema, key = snapshot.schema.type_named(given["type"]), given["key"]
        if any(type_schema.field_named(name) in type_schema.media for name in given["values"]):
            raise InvalidValue(f"{self.action} sets no files. Upload the file instead.")
        key = type_schema.key.parse_text(key) if isinstance(key, str) else key
        return BuiltEdits(edit_object(type_schema.name, key, given["values"]))


def call_of(action: str, parameters: Arguments, rules: Rules) -> Operation:
    """Return the operation that calls one of the project's actions, or `edit_object`."""
    if rules.is_built_in_edit(action):
        return EditObject(parameters)
    return CallAction(action, [parameters])


def as_input(value: Any) -> Any:
    """Return a value as the JSON data that a property accepts for it."""
    return to_json_data(value, lambda x: json_value(x) if isinstance(x, Enum) else object_as_key(x))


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
