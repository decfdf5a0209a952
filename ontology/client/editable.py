"""Editable views of objects and of their links, which record changes in an edits container."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

from ontology.client.backend import Backend
from ontology.client.linked import ToOne, linked_set
from ontology.edits import Draft, MergedEdits
from ontology.errors import InvalidEdits, InvalidValue, ObjectNotFound
from ontology.schema.links import Link
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType
from ontology.values import NewKey
from ontology.visible_names import current_names


class Workspace:
    """The stored objects as they would be after the edits of one container."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.merged = MergedEdits()

    def key_of(self, type_schema: TypeSchema, given: object) -> Any:
        """Return the primary key of `given`, which is an editable, a loaded object or a key."""
        if isinstance(given, Editable) and given._draft.type is type_schema:
            return given._draft.key
        return type_schema.key_of(given)

    def upload_if_document(self, value: Any) -> Any:
        """Upload an edited document and return its `Media`. Return any other value unchanged."""
        if hasattr(type(value), "_as_upload"):
            return self.backend.upload_for_code(*value._as_upload())
        return value

    def edit(self, type_schema: TypeSchema, given: object) -> Editable:
        """Return an editable view of the object that `given` is, or is the key of."""
        draft = self.merged.open("edit", type_schema, self.key_of(type_schema, given))
        return Editable(draft, self, given if isinstance(given, ObjectType) else None)

    def find(self, type_schema: TypeSchema, key: Any) -> Any:
        """Return the object with this key, or None if it does not exist or these edits delete it.

        An object that these edits create is returned as an editable. Any other is loaded as stored.
        """
        draft = self.merged.drafts.get((type_schema, key))
        if draft and draft.kind != "edit":
            return Editable(draft, self) if draft.kind == "create" else None
        return None if isinstance(key, NewKey) else self.backend.load(type_schema, key)

    def linked_keys(self, link: Link, source: Editable) -> list[Any]:
        """Return the keys of the objects that `source` links to, including pending changes."""
        key = source.get_primary_key()
        if link.reference and link.source_holds_key:
            held = getattr(source, link.reference.property.name)
            return [] if held is None else [held]
        stored: Iterable[Any] = (
            [] if source._draft.kind == "create" else linked_set(link, key, self.backend)
        )
        is_linked = {each.get_primary_key(): True for each in stored}
        is_linked |= self.merged.pending_links(link, key)
        return [other for other, linked in is_linked.items() if linked]

    def connect(self, link: Link, source: Editable, target: object, *, linked: bool) -> None:
        """Add a link between two objects, or remove it if `linked` is false.

        A link by foreign key is recorded as an edit of the object that holds the foreign key.
        """
        key = source.get_primary_key()
        target_key = self.key_of(link.target, target)
        if link.reference is None:
            self.merged.link(link, key, target_key, linked=linked)
            return
        if link.source_holds_key:
            holder, foreign_key = source, target_key
        else:
            holder, foreign_key = self.edit(link.target, target), key
        name = link.reference.property.name
        if linked:
            setattr(holder, name, foreign_key)
        elif getattr(holder, name) == foreign_key:
            setattr(holder, name, None)


class Editable:
    """An editable view of one object, as `edit()` and `create()` return it.

    Assigning to a property records a change, and reading a property gives its latest value. A list
    or struct that is changed in place counts as assigned. A misspelt property or a value of the
    wrong type raises at the assignment.
    """

    __slots__ = ("_draft", "_original", "_workspace")
    _draft: Draft
    _original: ObjectType | None
    _workspace: Workspace

    def __init__(
        self, draft: Draft, workspace: Workspace, original: ObjectType | None = None
    ) -> None:
        object.__setattr__(self, "_draft", draft)
        object.__setattr__(self, "_workspace", workspace)
        object.__setattr__(self, "_original", original)

    def get_primary_key(self) -> Any:
        """Return the object's primary key, or a placeholder if the key is yet to be generated."""
        return self._draft.key

    def __setattr__(self, name: str, value: object) -> None:
        type_schema = self._draft.type
        link = type_schema.links.get(name)
        if link is None:
            self._draft.assign(
                type_schema.property_named(name).name, self._workspace.upload_if_document(value)
            )
        elif link.to_many:
            raise InvalidValue(_use_add_and_remove(link))
        else:
            EditableToOne(link, self, self._workspace.backend).set(value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        draft = self._draft
        if link := draft.type.links.get(name):
            if link.to_many:
                return EditableToMany(link, self)
            return EditableToOne(link, self, self._workspace.backend)
        wanted = draft.type.property_named(name)
        if wanted is draft.type.key:
            return draft.key
        if name in draft.values or draft.kind == "create":
            return draft.values.get(name)
        value = self._stored_value(name)
        if value is None or wanted.kind.family not in ("array", "struct"):
            return value
        # The draft keeps the copy next to the stored value, to detect a change made in place.
        if name not in draft.mutable_copies:
            draft.mutable_copies[name] = (value, deepcopy(value))
        _, copy = draft.mutable_copies[name]
        return copy

    def __dir__(self) -> list[str]:
        visible = current_names.get()
        return [*visible.properties(self._draft.type), *visible.links(self._draft.type)]

    def __repr__(self) -> str:
        return f"<editable {self._draft}: {self._draft.values}>"

    def _stored_value(self, name: str) -> Any:
        """Return a property's stored value, loading the object first if necessary."""
        if self._original is None or name not in vars(self._original):
            stored = self._workspace.backend.load(self._draft.type, self._draft.key)
            if stored is None:
                raise ObjectNotFound(
                    f"{self._draft} does not exist. Check the key, or use create()."
                )
            object.__setattr__(self, "_original", stored)
        return getattr(self._original, name)


class EditableToOne(ToOne):
    """An editable object's link to at most one object."""

    __slots__ = ()
    _source: Editable

    def get(self) -> Any:
        """Return the linked object, taking pending changes into account, or None."""
        workspace = self._source._workspace
        keys = workspace.linked_keys(self._link, self._source)
        return workspace.find(self._link.target, keys[0]) if keys else None

    def set(self, target: object) -> None:
        """Link to `target`, an object or its key, in place of the current one. None unlinks."""
        link = self._link
        source = self._source
        workspace = source._workspace
        key = None if target is None else workspace.key_of(link.target, target)
        if link.reference and link.source_holds_key:
            setattr(source, link.reference.property.name, key)
            return
        for other in workspace.linked_keys(link, source):
            if other != key:
                workspace.connect(link, source, other, linked=False)
        if key is not None:
            workspace.connect(link, source, key, linked=True)

    def clear(self) -> None:
        """Remove the link, if there is one."""
        self.set(None)


class EditableToMany:
    """An editable object's link to many objects.

    `get()` and iteration take pending changes into account. The other methods of an object set,
    such as filters and aggregations, also work here, but see only the stored links.
    """

    def __init__(self, link: Link, source: Editable) -> None:
        self._link = link
        self._source = source
        self._workspace = source._workspace

    def add(self, target: object) -> None:
        """Link to `target`, which is an object or its key."""
        self._workspace.connect(self._link, self._source, target, linked=True)

    def remove(self, target: object) -> None:
        """Remove the link to `target`, which is an object or its key."""
        self._workspace.connect(self._link, self._source, target, linked=False)

    def get(self, primary_key: object) -> Any:
        """Return the linked object with this key, or None if no such object is linked."""
        key = self._link.target.key_of(primary_key)
        is_linked = key in self._workspace.linked_keys(self._link, self._source)
        return self._workspace.find(self._link.target, key) if is_linked else None

    def iterate(self) -> Iterator[Any]:
        """Return an iterator over the linked objects, taking pending changes into account."""
        keys = self._workspace.linked_keys(self._link, self._source)
        found = (self._workspace.find(self._link.target, key) for key in keys)
        return (each for each in found if each is not None)

    __iter__ = iterate

    def __call__(self) -> EditableToMany:
        return self

    def __getattr__(self, name: str) -> Any:
        if name in ("append", "extend", "set", "clear"):
            raise InvalidEdits(_use_add_and_remove(self._link))
        key = self._source.get_primary_key()
        return getattr(linked_set(self._link, key, self._workspace.backend), name)


def _use_add_and_remove(link: Link) -> str:
    return f"{link} links to many objects. Change it with .add(x) and .remove(x)."
