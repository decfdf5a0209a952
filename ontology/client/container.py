"""The edits container. It records what code wants changed, and changes nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ontology.client.backend import Backend
from ontology.client.by_type import ByType
from ontology.edits import Draft, Ledger, OntologyEdit
from ontology.errors import InvalidValue, ObjectNotFound, UnknownName, no_such
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType


class Edits:
    """What `client.ontology.edits()` returns."""

    def __init__(self, backend: Backend) -> None:
        self._ledger = Ledger()
        self.objects = ByType(
            lambda: backend.schema, lambda described: TypeEdits(described, self._ledger, backend)
        )
        if backend.containers is not None:
            backend.containers.append(self)

    def get_edits(self) -> list[OntologyEdit]:
        """One edit for each object. Return them from a function, and its action applies them."""
        return self._ledger.edits()

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise UnknownName(
                no_such("An edits container", "attribute", name, ["objects", "get_edits"])
                + " It only records edits; the action that runs this code applies them."
            )


class TypeEdits:
    """`edits.objects.Contract`."""

    def __init__(self, described: TypeSchema, ledger: Ledger, backend: Backend) -> None:
        self._type = described
        self._ledger = ledger
        self._backend = backend

    def create(self, primary_key: object = None, /, **values: object) -> Any:
        """Record a new object. Its key comes first, or under the name of the key property."""
        described = self._type
        if primary_key is None:
            primary_key = values.pop(described.key.name, None)
        for name in values.keys() - described.properties.keys():
            raise InvalidValue(no_such(described.name, "property", name, described.properties))
        if primary_key is None:
            raise InvalidValue(
                f"A new {described.name} needs its primary key: create(key, ...) or "
                f"create({described.key.name}=key, ...)."
            )
        # Checked first, so that a failure which the code catches leaves no half-made object.
        checked = Draft("create", described, described.key.accept(primary_key), {})
        for name, value in values.items():
            checked.assign(name, value)
        draft = self._ledger.open("create", described, checked.key)
        draft.values = checked.values
        return Editable(draft, self._backend)

    def edit(self, target: object, /) -> Any:
        """An editable view of an object, given the object or its key."""
        draft = self._ledger.open("edit", self._type, self._key_of(target))
        return Editable(draft, self._backend, target if isinstance(target, ObjectType) else None)

    def delete(self, target: object, /) -> None:
        self._ledger.open("delete", self._type, self._key_of(target))

    def _key_of(self, target: object) -> Any:
        if isinstance(target, Editable) and target._draft.type is self._type:
            return target._draft.key
        return self._type.key_of(target)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise UnknownName(
                no_such("edits.objects.T", "method", name, ["create", "edit", "delete"])
            )


class Editable:
    """An object with its pending changes. Assigning to a property records one more."""

    __slots__ = ("_backend", "_draft", "_original")
    _backend: Backend
    _draft: Draft
    _original: ObjectType | None

    def __init__(self, draft: Draft, backend: Backend, original: ObjectType | None = None) -> None:
        object.__setattr__(self, "_draft", draft)
        object.__setattr__(self, "_backend", backend)
        object.__setattr__(self, "_original", original)

    def get_primary_key(self) -> Any:
        return self._draft.key

    def __setattr__(self, name: str, value: object) -> None:
        self._draft.assign(self._draft.type.property_named(name).name, value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        draft = self._draft
        if draft.type.property_named(name) is draft.type.key:
            return draft.key
        if name in draft.values or draft.kind == "create":
            return draft.values.get(name)
        return getattr(self._stored(), name)

    def __dir__(self) -> list[str]:
        return list(self._draft.type.properties)

    def __repr__(self) -> str:
        return f"<editable {self._draft}: {self._draft.values}>"

    def _stored(self) -> ObjectType:
        stored = self._original or self._backend.load(self._draft.type, self._draft.key)
        if stored is None:
            raise ObjectNotFound(f"{self._draft} does not exist. Check the key, or use create().")
        object.__setattr__(self, "_original", stored)
        return stored
