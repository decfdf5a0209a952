"""Edits, which are plain records of requested changes, and the class that merges them.

The public classes have the same names and fields as Foundry's.
"""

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
    """Identifies one object by its type and primary key."""

    object_api_name: str
    """The name of the object's type."""
    primary_key: Any
    """The object's primary key."""


class OntologyEdit:
    """The base class of edits. An edit function returns a list of them, from `get_edits()`."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class AddObject(OntologyEdit):
    """An edit that creates an object. `fields` holds its values, by camelCase property name."""

    locator: ObjectLocator
    fields: dict[str, Any]
    kind: ClassVar[EditKind] = "create"


@dataclass(frozen=True, slots=True)
class ModifyObject(OntologyEdit):
    """An edit that changes an object. `fields` holds the new values, by camelCase property name."""

    locator: ObjectLocator
    fields: dict[str, Any]
    kind: ClassVar[EditKind] = "edit"


@dataclass(frozen=True, slots=True)
class DeleteObject(OntologyEdit):
    """An edit that deletes an object."""

    locator: ObjectLocator
    kind: ClassVar[EditKind] = "delete"


@dataclass(frozen=True, slots=True)
class AddLink(OntologyEdit):
    """An edit that adds a many-to-many link from `source` to `target`."""

    relationship_api_name: str
    source: ObjectLocator
    target: ObjectLocator
    kind: ClassVar[EditKind] = "link"


@dataclass(frozen=True, slots=True)
class RemoveLink(OntologyEdit):
    """An edit that removes a many-to-many link from `source` to `target`."""

    relationship_api_name: str
    source: ObjectLocator
    target: ObjectLocator
    kind: ClassVar[EditKind] = "unlink"


@dataclass(slots=True, eq=False)
class Draft:
    """All the changes requested for one object."""

    kind: EditKind
    type: TypeSchema
    key: Any
    values: dict[str, Any]
    """The assigned values, already checked, keyed by property name."""
    mutable_copies: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    """For each list or struct that code has read: the stored value, and the copy it was given.

    If the two differ, the code changed the copy in place, which counts as an assignment.
    """

    def assign(self, name: str, value: object) -> None:
        """Check a value and record it for a property, named in snake_case or camelCase."""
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
        """Return the values to store, keyed by the properties' camelCase names."""
        values = self.values
        if self.mutable_copies and self.kind != "delete":
            changed_in_place = {
                name: copy for name, (old, copy) in self.mutable_copies.items() if copy != old
            }
            values = changed_in_place | values
        properties = self.type.properties
        return {properties[name].api_name: each for name, each in values.items()}

    def __str__(self) -> str:
        return self.type.label(self.key)


class MergedEdits:
    """Merges a series of edits into one draft for each object and one change for each link."""

    def __init__(self) -> None:
        self.drafts: dict[tuple[TypeSchema, Any], Draft] = {}
        self._deleted: set[tuple[TypeSchema, Any]] = set()
        self._link_changes: dict[tuple[Link, Any], dict[Any, bool]] = {}

    def open(self, kind: EditKind, type_schema: TypeSchema, key: Any) -> Draft:
        """Return the draft for an object, starting one if necessary, and record the `kind` of edit.

        Deleting an object that these edits create cancels both. Raise `InvalidEdits` for an edit or
        a create after a delete, and for a create of an object that already has a draft.
        """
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
        """Record that a many-to-many link is added or removed. The latest change to a link wins."""
        for type_schema, end in ((link.source, key), (link.target, target_key)):
            if linked and (type_schema, end) in self._deleted:
                raise InvalidEdits(
                    f"{type_schema.label(end)} is deleted by these edits, so it cannot be linked."
                )
        self._link_changes.setdefault((link, key), {})[target_key] = linked
        if link.reverse:
            self._link_changes.setdefault((link.reverse, target_key), {})[key] = linked

    def pending_links(self, link: Link, key: Any) -> dict[Any, bool]:
        """Return the pending changes to one object's `link`, keyed by the other object's key.

        The value is True if these edits link the two objects, and False if they leave them
        unlinked.
        """
        if link.reference is None:
            return self._link_changes.get((link, key), {})
        name = link.reference.property.name
        holders = (draft for draft in self.drafts.values() if draft.type is link.target)
        return {each.key: each.values[name] == key for each in holders if name in each.values}

    def links(self) -> Iterator[tuple[Link, tuple[Any, Any], bool]]:
        """Yield each changed many-to-many link once, as (link, both keys, whether it is added).

        Links of deleted objects are left out, because the delete removes them anyway.
        """
        for (link, key), targets in self._link_changes.items():
            if link.canonical is link and (link.source, key) not in self._deleted:
                for target_key, linked in targets.items():
                    if (link.target, target_key) not in self._deleted:
                        yield link, (key, target_key), linked

    def records(self) -> Iterator["EditRecord"]:
        """Yield the merged edits as records. An edit that assigns nothing is left out."""
        for draft in self.drafts.values():
            fields = draft.fields()
            if fields or draft.kind != "edit":
                yield draft.kind, draft.type.name, draft.key, fields
        for link, (key, target_key), linked in self.links():
            target = {link.api_name: (link.target.name, target_key)}
            yield "link" if linked else "unlink", link.source.name, key, target

    def edits(self) -> list[OntologyEdit]:
        """Return the merged edits as `OntologyEdit` objects."""
        return list(starmap(_as_edit, self.records()))


def new_key(type_schema: TypeSchema, given: object) -> Any:
    """Return the checked key for a new object, or a placeholder if the key will be generated."""
    if given is not None:
        return type_schema.key.accept(given)
    if not type_schema.generates_keys:
        raise InvalidValue(
            f"A new {type_schema.name} needs its primary key: create(key, ...) or "
            f"create({type_schema.key.name}=key, ...)."
        )
    return NewKey()


# An edit as plain data: (kind, type name, key, fields). Edits leave the sandbox in this form, and
# the planner reads it. For a link, `fields` is {link name: (target's type name, target's key)}.
EditRecord = tuple[EditKind, str, Any, dict[str, Any]]
edit_records: TypeAdapter[list[EditRecord]] = TypeAdapter(list[EditRecord])


def as_records(edits: Iterable[object]) -> list[EditRecord]:
    return list(map(as_record, edits))


def as_record(edit: object) -> EditRecord:
    """Convert an edit to a record. Raise `InvalidValue` if it is not an edit."""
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
    if kind == "create":
        return AddObject(locator, fields)
    if kind == "edit":
        return ModifyObject(locator, fields)
    if kind == "delete":
        return DeleteObject(locator)
    [(name, target)] = fields.items()
    edit_class = AddLink if kind == "link" else RemoveLink
    return edit_class(name, locator, ObjectLocator(*target))


def merge_record(record: EditRecord, merged: MergedEdits, schema: Schema) -> None:
    """Check an untrusted record against the schema, and add it to the merged edits."""
    kind, type_name, key, fields = record
    type_schema = schema.type_named(type_name)
    key = new_key(type_schema, key) if kind == "create" else type_schema.key_of(key)
    if kind in ("link", "unlink"):
        for name, target in fields.items():
            link, target_key = _link_in(type_schema, name, target)
            merged.link(link, key, target_key, linked=kind == "link")
        return
    draft = merged.open(kind, type_schema, key)
    for name, value in fields.items():
        draft.assign(name, value)


def _link_in(type_schema: TypeSchema, name: str, target: object) -> tuple[Link, Any]:
    """Return the many-to-many link that a record names, and the checked key of its target."""
    match target:
        case [str(type_name), key]:
            link = type_schema.link_to(name, type_name)
            if link.reference is None:
                return link, link.target.key_of(key)
    raise InvalidEdits(
        f"{type_schema.name}.{name} is not many-to-many. Edit its foreign key instead."
    )


def from_records(records: Iterable[EditRecord], schema: Schema) -> list[OntologyEdit]:
    """Check and merge untrusted records, and return them as `OntologyEdit` objects."""
    merged = MergedEdits()
    for record in records:
        merge_record(record, merged, schema)
    return merged.edits()
