"""Edits: plain records of what code wants changed, in the shapes that Foundry gives them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import starmap
from typing import Any, ClassVar, Literal

from pydantic import TypeAdapter

from ontology.errors import InvalidEdits, InvalidValue, brief
from ontology.schema.links import Link
from ontology.schema.model import Schema, TypeSchema
from ontology.values import NewKey

EditKind = Literal["create", "edit", "delete", "link", "unlink"]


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


@dataclass(frozen=True, slots=True)
class AddLink(OntologyEdit):
    relationship_api_name: str
    source: ObjectLocator
    target: ObjectLocator
    kind: ClassVar[EditKind] = "link"


@dataclass(frozen=True, slots=True)
class RemoveLink(OntologyEdit):
    relationship_api_name: str
    source: ObjectLocator
    target: ObjectLocator
    kind: ClassVar[EditKind] = "unlink"


@dataclass(slots=True, eq=False)
class Draft:
    """All that has been asked for one object. `values` are checked, and keyed by property name."""

    kind: EditKind
    type: TypeSchema
    key: Any
    values: dict[str, Any]
    mutable_copies: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    """Stored lists and structs, each with the copy that code was given and may have changed."""

    def assign(self, name: str, value: object) -> None:
        if self.kind == "delete":
            raise InvalidEdits(f"{self} is deleted by these edits, so it cannot be changed too.")
        target = self.type.field_named(name)
        checked = target.accept(value)
        if target is not self.type.key:
            self.values[target.name] = checked
        elif checked != self.key:
            raise InvalidEdits(
                f"{target} is the primary key, and cannot change. Create an object with the new "
                "key and delete this one."
            )

    def fields(self) -> dict[str, Any]:
        """What to store, by Foundry's names."""
        values, properties = self.values, self.type.properties
        if self.mutable_copies and self.kind != "delete":
            values = {
                name: copy for name, (old, copy) in self.mutable_copies.items() if copy != old
            } | values
        return {properties[name].api_name: each for name, each in values.items()}

    def __str__(self) -> str:
        return self.type.label(self.key)


class Ledger:
    """Collapses a series of edits into one draft for each object."""

    def __init__(self) -> None:
        self.drafts: dict[tuple[TypeSchema, Any], Draft] = {}
        self._deleted: set[tuple[TypeSchema, Any]] = set()
        self._link_changes: dict[tuple[Link, Any], dict[Any, bool]] = {}

    def open(self, kind: EditKind, type_schema: TypeSchema, key: Any) -> Draft:
        """Start or continue the draft for an object."""
        draft = self.drafts.get((type_schema, key))
        if kind == "delete":
            self._deleted.add((type_schema, key))
        elif kind == "create" and self._deleted:
            self._deleted.discard((type_schema, key))
        if draft is None:
            draft = self.drafts[type_schema, key] = Draft(kind, type_schema, key, {})
        elif kind == "delete":
            if draft.kind == "create":
                del self.drafts[type_schema, key]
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

    def link(self, link: Link, key: Any, target_key: Any, *, linked: bool) -> None:
        """Record a change to a many-to-many link. The last word on a pair stands."""
        for type_schema, end in ((link.source, key), (link.target, target_key)):
            if linked and (type_schema, end) in self._deleted:
                raise InvalidEdits(
                    f"{type_schema.label(end)} is deleted by these edits, so it cannot be linked."
                )
        self._link_changes.setdefault((link, key), {})[target_key] = linked
        if link.reverse:
            self._link_changes.setdefault((link.reverse, target_key), {})[key] = linked

    def pending_links(self, link: Link, key: Any) -> dict[Any, bool]:
        """The objects that these edits link to this one, or (False) take away from it."""
        if link.reference is None:
            return self._link_changes.get((link, key), {})
        name = link.reference.property.name
        holders = (draft for draft in self.drafts.values() if draft.type is link.target)
        return {each.key: each.values[name] == key for each in holders if name in each.values}

    def links(self) -> Iterator[tuple[Link, tuple[Any, Any], bool]]:
        """Each changed pair once. A delete makes changes to its object's links moot."""
        for (link, key), targets in self._link_changes.items():
            if link.principal is link and (link.source, key) not in self._deleted:
                for target_key, linked in targets.items():
                    if (link.target, target_key) not in self._deleted:
                        yield link, (key, target_key), linked

    def records(self) -> Iterator["EditRecord"]:
        for draft in self.drafts.values():
            if (fields := draft.fields()) or draft.kind != "edit":
                yield draft.kind, draft.type.name, draft.key, fields
        for link, (key, target_key), linked in self.links():
            target = {link.api_name: (link.target.name, target_key)}
            yield "link" if linked else "unlink", link.source.name, key, target

    def edits(self) -> list[OntologyEdit]:
        return list(starmap(_as_edit, self.records()))


def new_key(type_schema: TypeSchema, given: object) -> Any:
    """The key for a new object, or a placeholder for the one that will be generated."""
    if given is not None:
        return type_schema.key.accept(given)
    if not type_schema.generates_keys:
        raise InvalidValue(
            f"A new {type_schema.name} needs its primary key: create(key, ...) or "
            f"create({type_schema.key.name}=key, ...)."
        )
    return NewKey()


# An edit as data: what crosses the sandbox's pipe, and what a plan is made from.
EditRecord = tuple[EditKind, str, Any, dict[str, Any]]
edit_records: TypeAdapter[list[EditRecord]] = TypeAdapter(list[EditRecord])


def as_records(edits: Iterable[object]) -> list[EditRecord]:
    return list(map(as_record, edits))


def as_record(edit: object) -> EditRecord:
    if isinstance(edit, (ModifyObject, AddObject)):
        return edit.kind, edit.locator.object_api_name, edit.locator.primary_key, edit.fields
    if isinstance(edit, DeleteObject):
        return edit.kind, edit.locator.object_api_name, edit.locator.primary_key, {}
    if not isinstance(edit, (AddLink, RemoveLink)):
        raise InvalidValue(f"{brief(edit)} is not an edit. Return edits.get_edits().")
    target = {edit.relationship_api_name: (edit.target.object_api_name, edit.target.primary_key)}
    return edit.kind, edit.source.object_api_name, edit.source.primary_key, target


def _as_edit(kind: EditKind, type_name: str, key: Any, fields: dict[str, Any]) -> OntologyEdit:
    locator = ObjectLocator(type_name, key)
    if kind in ("create", "edit"):
        return (AddObject if kind == "create" else ModifyObject)(locator, fields)
    if kind == "delete":
        return DeleteObject(locator)
    [(name, target)] = fields.items()
    return (AddLink if kind == "link" else RemoveLink)(name, locator, ObjectLocator(*target))


def enter(record: EditRecord, ledger: Ledger, schema: Schema) -> None:
    """Check a record, which may have come from anywhere, and add it to the ledger."""
    kind, type_name, key, fields = record
    type_schema = schema.type_named(type_name)
    key = new_key(type_schema, key) if kind == "create" else type_schema.key_of(key)
    if kind in ("link", "unlink"):
        for name, target in fields.items():
            link, target_key = _link_in(type_schema, name, target)
            ledger.link(link, key, target_key, linked=kind == "link")
        return
    draft = ledger.open(kind, type_schema, key)
    for name, value in fields.items():
        draft.assign(name, value)


def _link_in(type_schema: TypeSchema, name: str, target: object) -> tuple[Link, Any]:
    match target:
        case [str(type_name), key] if (
            link := type_schema.link_to(name, type_name)
        ).reference is None:
            return link, link.target.key_of(key)
    raise InvalidEdits(
        f"{type_schema.name}.{name} is not many-to-many. Edit its foreign key instead."
    )


def from_records(records: Iterable[EditRecord], schema: Schema) -> list[OntologyEdit]:
    ledger = Ledger()
    for record in records:
        enter(record, ledger, schema)
    return ledger.edits()
