"""The edits container. It records what code wants changed, and changes nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ontology.client.backend import Backend
from ontology.client.by_type import ByType
from ontology.client.editable import Editable, Workspace
from ontology.edits import Draft, EditRecord, ObjectLocator, OntologyEdit, new_key
from ontology.errors import InvalidValue, UnknownName, no_such
from ontology.schema.model import TypeSchema


class Edits:
    """What `client.ontology.edits()` returns."""

    def __init__(self, backend: Backend) -> None:
        self._workspace = workspace = Workspace(backend)
        self.objects = ByType(lambda: backend.schema, lambda each: TypeEdits(each, workspace))
        if backend.containers is not None:
            backend.containers.append(self)

    def get_edits(self) -> list[OntologyEdit]:
        """One edit for each object. Return them from a function, and its action applies them."""
        return self._workspace.ledger.edits()

    def _records(self) -> list[EditRecord]:
        return list(self._workspace.ledger.records())

    def add_link(self, name: str, source: ObjectLocator, target: ObjectLocator) -> None:
        self._connect(name, source, target, linked=True)

    def remove_link(self, name: str, source: ObjectLocator, target: ObjectLocator) -> None:
        self._connect(name, source, target, linked=False)

    def _connect(
        self, name: str, source: ObjectLocator, target: ObjectLocator, linked: bool
    ) -> None:
        type_schema = self._workspace.backend.schema.type_named(source.object_api_name)
        link = type_schema.link_to(name, target.object_api_name)
        editable = self._workspace.edit(type_schema, source.primary_key)
        self._workspace.connect(link, editable, target.primary_key, linked=linked)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise UnknownName(
                no_such("An edits container", "attribute", name, ["objects", "get_edits"])
                + " It only records edits; the action that runs this code applies them."
            )


class TypeEdits:
    """`edits.objects.Contract`."""

    def __init__(self, type_schema: TypeSchema, workspace: Workspace) -> None:
        self._type = type_schema
        self._workspace = workspace

    def create(self, primary_key: object = None, /, **values: object) -> Any:
        """Record a new object. Its key comes first, or under the name of the key property."""
        type_schema = self._type
        if primary_key is None:
            primary_key = values.pop(type_schema.key.name, None)
        links = {name: values.pop(name) for name in type_schema.links if name in values}
        for name in values.keys() - type_schema.properties.keys():
            raise InvalidValue(no_such(type_schema.name, "property", name, type_schema.properties))
        # Checked first, so that a failure which the code catches leaves no half-made object.
        checked = Draft("create", type_schema, new_key(type_schema, primary_key), {})
        for name, value in values.items():
            checked.assign(name, self._workspace.upload_if_document(value))
        draft = self._workspace.ledger.open("create", type_schema, checked.key)
        draft.values = checked.values
        editable = Editable(draft, self._workspace)
        for name, target in links.items():
            setattr(editable, name, target)
        return editable

    def edit(self, target: object, /) -> Any:
        """An editable view of an object, given the object or its key."""
        return self._workspace.edit(self._type, target)

    def delete(self, target: object, /) -> None:
        self._workspace.ledger.open(
            "delete", self._type, self._workspace.key_of(self._type, target)
        )

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            methods = ["create", "edit", "delete"]
            raise UnknownName(no_such("edits.objects.T", "method", name, methods))
