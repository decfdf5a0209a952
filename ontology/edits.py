"""Edits: plain records of what code wants changed, in the shapes that Foundry gives them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from pydantic import TypeAdapter

from ontology.errors import InvalidEdits, InvalidValue, brief
from ontology.schema.model import Schema, TypeSchema

EditKind = Literal["create", "edit", "delete"]


@dataclass(frozen=True, slots=True)
class ObjectLocator:
    object_api_name: str
    primary_key: Any


class OntologyEdit:
    """One change to the ontology. An edit function returns a list of them."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class AddObject(OntologyEdit):
    locator: ObjectLocator
    fields: dict[str, Any]
    kind: ClassVar[EditKind] = "create"


@dataclass(frozen=True, slots=True)
class ModifyObject(OntologyEdit):
    locator: ObjectLocator
    fields: dict[str, Any]
    kind: ClassVar[EditKind] = "edit"


@dataclass(frozen=True, slots=True)
class DeleteObject(OntologyEdit):
    locator: ObjectLocator
    kind: ClassVar[EditKind] = "delete"


@dataclass(slots=True, eq=False)
class Draft:
    """All that has been asked for one object. `values` are checked, and keyed by property name."""

    kind: EditKind
    type: TypeSchema
    key: Any
    values: dict[str, Any]

    def assign(self, field: str, value: object) -> None:
        if self.kind == "delete":
            raise InvalidEdits(f"{self} is deleted by these edits, so it cannot be changed too.")
        target = self.type.field_named(field)
        checked = target.accept(value)
        if target is not self.type.key:
            self.values[target.name] = checked
        elif checked != self.key:
            raise InvalidEdits(
                f"{target} is the primary key, and cannot change. Create an object with the new "
                "key and delete this one."
            )

    def as_edit(self) -> OntologyEdit:
        locator = ObjectLocator(self.type.name, self.key)
        if self.kind == "delete":
            return DeleteObject(locator)
        fields = {self.type.properties[name].api_name: each for name, each in self.values.items()}
        return (
            AddObject(locator, fields) if self.kind == "create" else ModifyObject(locator, fields)
        )

    def __str__(self) -> str:
        return self.type.label(self.key)


class Ledger:
    """Collapses a series of edits into one draft for each object."""

    def __init__(self) -> None:
        self.drafts: dict[tuple[TypeSchema, Any], Draft] = {}

    def open(self, kind: EditKind, described: TypeSchema, key: Any) -> Draft:
        """Start or continue the draft for an object."""
        draft = self.drafts.get((described, key))
        if draft is None:
            draft = self.drafts[described, key] = Draft(kind, described, key, {})
        elif kind == "delete":
            if draft.kind == "create":
                del self.drafts[described, key]
            draft.kind, draft.values = "delete", {}
        elif draft.kind == "delete":
            raise InvalidEdits(
                f"{draft} is deleted by these edits, so it cannot be created or changed after "
                "that. To replace its values, edit it instead of deleting it."
            )
        elif kind == "create":
            raise InvalidEdits(
                f"{draft} is a duplicate key: these edits already {draft.kind} that object. "
                "Give each new object a key of its own, or use edit() for one that exists."
            )
        return draft

    def edits(self) -> list[OntologyEdit]:
        return [
            each.as_edit() for each in self.drafts.values() if each.kind != "edit" or each.values
        ]


# An edit as data: what crosses the sandbox's pipe, and what a plan is made from.
EditRecord = tuple[EditKind, str, Any, dict[str, Any]]
edit_records: TypeAdapter[list[EditRecord]] = TypeAdapter(list[EditRecord])


def as_records(edits: Iterable[object]) -> list[EditRecord]:
    return [_as_record(edit) for edit in edits]


def _as_record(edit: object) -> EditRecord:
    if not isinstance(edit, AddObject | ModifyObject | DeleteObject):
        raise InvalidValue(f"{brief(edit)} is not an edit. Return edits.get_edits().")
    fields = {} if isinstance(edit, DeleteObject) else edit.fields
    return edit.kind, edit.locator.object_api_name, edit.locator.primary_key, fields


def enter(record: EditRecord, ledger: Ledger, schema: Schema) -> None:
    """Check a record, which may have come from anywhere, and add it to the ledger."""
    kind, type_name, key, fields = record
    described = schema.type_named(type_name)
    draft = ledger.open(kind, described, described.key_of(key))
    for name, value in fields.items():
        draft.assign(name, value)


def from_records(records: Iterable[EditRecord], schema: Schema) -> list[OntologyEdit]:
    ledger = Ledger()
    for record in records:
        enter(record, ledger, schema)
    return ledger.edits()
