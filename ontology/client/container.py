"""The edits container, which records the changes that code asks for without applying them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ontology.client.backend import Backend
from ontology.client.by_type import ByType
from ontology.client.editable import Editable, Workspace
from ontology.edits import Draft, EditRecord, ObjectLocator, OntologyEdit, new_key
from ontology.errors import InvalidValue, UnknownName, no_such
from ontology.schema.model import TypeSchema
from ontology.visible_names import current_names


class Edits:
    """A container that records edits. Get one from `client.ontology.edits()`.

    Nothing is stored until a function returns `get_edits()` and its action is applied. Queries do
    not see the edits before then.

        edits = client.ontology.edits()
        edits.objects.Invoice.edit("inv-2").due = "2026-12-31"
        return edits.get_edits()
    """

    def __init__(self, backend: Backend) -> None:
        workspace = Workspace(backend)
        self._workspace = workspace
        self.objects = ByType(lambda: backend.schema, lambda each: TypeEdits(each, workspace))
        """Has one attribute for each object type, with `create`, `edit` and `delete` methods."""
        if backend.containers is not None:
            backend.containers.append(self)

    def get_edits(self) -> list[OntologyEdit]:
        """Return the recorded edits: one for each object, and one for each many-to-many link.

        Return this list from a function, and the function's action applies it.
        """
        return self._workspace.merged.edits()

    def _records(self) -> list[EditRecord]:
        return list(self._workspace.merged.records())

    def add_link(self, name: str, source: ObjectLocator, target: ObjectLocator) -> None:
        """Record that `source` is linked to `target` through the link called `name`."""
        self._connect(name, source, target, linked=True)

    def remove_link(self, name: str, source: ObjectLocator, target: ObjectLocator) -> None:
        """Record that the link called `name` from `source` to `target` is removed."""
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
    """Records edits to the objects of one type, as in `edits.objects.Contract`."""

    def __init__(self, type_schema: TypeSchema, workspace: Workspace) -> None:
        self._type = type_schema
        self._workspace = workspace

    def create(self, primary_key: object = None, /, **values: object) -> Any:
        """Record a new object, and return an editable view of it.

        Pass the primary key first, or by the key property's name. It may be left out if the type
        generates its keys. The other keyword arguments set properties and links to one object.
        """
        type_schema = self._type
        if primary_key is None:
            primary_key = values.pop(type_schema.key.name, None)
        links = {name: values.pop(name) for name in type_schema.links if name in values}
        for name in values:
            if name not in type_schema.properties:
                visible = current_names.get().properties(type_schema)
                raise InvalidValue(no_such(type_schema.name, "property", name, visible))
        # Check the values on a separate draft, so that code which catches the error is not left
        # with a half-made object.
        checked = Draft("create", type_schema, new_key(type_schema, primary_key), {})
        for name, value in values.items():
            checked.assign(name, self._workspace.upload_if_document(value))
        draft = self._workspace.merged.open("create", type_schema, checked.key)
        draft.values = checked.values
        editable = Editable(draft, self._workspace)
        for name, target in links.items():
            setattr(editable, name, target)
        return editable

    def edit(self, target: object, /) -> Any:
        """Return an editable view of an object, given the object or its primary key.

        Assigning to a property of the view records a change.
        """
        return self._workspace.edit(self._type, target)

    def delete(self, target: object, /) -> None:
        """Record that an object is deleted, given the object or its primary key."""
        key = self._workspace.key_of(self._type, target)
        self._workspace.merged.open("delete", self._type, key)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            methods = ["create", "edit", "delete"]
            raise UnknownName(no_such("edits.objects.T", "method", name, methods))
