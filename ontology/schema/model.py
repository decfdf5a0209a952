"""The schema as the rest of ontofn uses it: object types with their properties and links."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json
from sqlalchemy import Column, MetaData, Table

from ontology.errors import InvalidValue, UnknownLink, UnknownName, brief, no_such
from ontology.schema.column_properties import read_property
from ontology.schema.links import Link, Reference
from ontology.schema.properties import Property
from ontology.values import identity_in
from ontology.visible_names import VisibleNames, current_names

if TYPE_CHECKING:
    from ontology.schema.object_type import ObjectType

OBJECT_RID_KIND = "phonograph2-objects.main.object"


@dataclass(eq=False)
class TypeSchema:
    """The description of one object type: its class, table, properties and links."""

    name: str
    cls: type[ObjectType]
    table: Table
    columns: Mapping[str, Column[Any]]
    references: list[Reference] = field(default_factory=list)
    """The foreign keys that this type holds."""
    referrers: list[Reference] = field(default_factory=list)
    """The foreign keys, of any type, that refer to this type."""
    links: dict[str, Link] = field(default_factory=dict)

    @cached_property
    def properties(self) -> dict[str, Property]:
        """The properties, by name.

        They are read on first use, because a foreign key's type may come from a class that is
        declared later.
        """
        return {name: read_property(self.cls, name, each) for name, each in self.columns.items()}

    @cached_property
    def key(self) -> Property:
        """The primary key property."""
        return next(each for each in self.properties.values() if each.column.primary_key)

    @cached_property
    def media(self) -> list[Property]:
        """The properties that hold files."""
        return [each for each in self.properties.values() if each.kind.family == "media"]

    @cached_property
    def title(self) -> Property:
        """The property to show as an object's title: a text `title` or `name`, or else the key."""
        for name in ("title", "name"):
            if name in self.properties and self.properties[name].kind.family == "text":
                return self.properties[name]
        return self.key

    @cached_property
    def onupdate_properties(self) -> list[Property]:
        """The properties whose column has an `onupdate` value."""
        return [each for each in self.properties.values() if each.column.onupdate is not None]

    @cached_property
    def _by_any_name(self) -> dict[str, Property]:
        return {each.api_name: each for each in self.properties.values()} | self.properties

    @property
    def doc(self) -> str:
        """The docstring of the user's class."""
        return inspect.cleandoc(self.cls.__doc__ or "")

    @property
    def generates_keys(self) -> bool:
        """Whether a new object may be created without a key."""
        return self.key.has_default or self.has_generated_key

    @property
    def has_generated_key(self) -> bool:
        """Whether the database auto-increments the key, so that it is known only at the commit."""
        column = self.key.column
        is_computed = column.default is not None and not column.default.is_sequence
        return column is self.table.autoincrement_column and not is_computed

    def link_named(self, name: str) -> Link:
        """Return the link with this name, in snake_case or camelCase, or raise `UnknownLink`."""
        for link in self.links.values():
            if name in (link.name, link.api_name):
                return link
        raise UnknownLink(no_such(self.name, "link", name, current_names.get().links(self)))

    def link_to(self, name: str, target: str) -> Link:
        """Return the link with this name. Raise `InvalidValue` unless it leads to `target`."""
        link = self.link_named(name)
        if link.target.name != target:
            raise InvalidValue(f"{link} leads to {link.target.name}, not to {target}.")
        return link

    def key_in(self, given: Any) -> Any:
        """Return the key of an object or of an object's rid. Return any other value unchecked."""
        if identity := identity_in(given, OBJECT_RID_KIND):
            type_name, given = from_json(identity)
            if type_name != self.name:
                raise ValueError(f"Input should be a {self.name}, not a {type_name}")
        return self.key_of(given) if hasattr(given, "object_type") else given

    def property_named(self, name: str) -> Property:
        """Return the property with this name, or raise `UnknownName`."""
        if name not in self.properties:
            raise self.unknown_property(name, current_names.get())
        return self.properties[name]

    def unknown_property(self, name: str, visible: VisibleNames) -> UnknownName:
        """Return the error for a property that is absent or hidden. It lists the visible ones."""
        message = no_such(self.name, "property", name, visible.properties(self))
        if links := visible.links(self):
            message += f" Its links: {', '.join(links)}."
        return UnknownName(message)

    def field_named(self, name: str) -> Property:
        """Return the property with this name, which may also be in camelCase, as in an edit."""
        return self._by_any_name.get(name) or self.property_named(name)

    def key_of(self, given: Any) -> Any:
        """Return the key of an object of this type, or check `given` as a key and return it."""
        if isinstance(given, self.cls):
            return given.get_primary_key()
        if given is None or hasattr(given, "object_type"):
            hint = " get() gives None for a missing key." if given is None else ""
            raise InvalidValue(
                f"Expected an object of this project's type {self.name} or its key, but got "
                f"{brief(given)}.{hint}"
            )
        return self.key.accept(given)

    def label(self, key: object) -> str:
        """Return the name for one object in messages, such as `Invoice 'inv-1'`."""
        return f"{self.name} {brief(key) if isinstance(key, str) else key}"

    def describe(self, hidden: Collection[str] = (), types: Collection[str] | None = None) -> str:
        """Return the type's docstring, properties and links as Markdown.

        Properties in `hidden` are left out. If `types` is given, so are links to any other type.
        """
        shown = (each for name, each in self.properties.items() if name not in hidden)
        lines = [self._describe_property(each) for each in shown]
        lines += [
            f"- `{name}()`: link to {'many' if link.to_many else 'one'} {link.target.name}"
            for name, link in self.links.items()
            if types is None or link.target.name in types
        ]
        return "\n\n".join(filter(None, [self.doc, "\n".join(lines)]))

    def _describe_property(self, subject: Property) -> str:
        facts = [
            "primary key" if subject is self.key else None,
            "has a default" if subject.has_default else None,
            "generated if omitted" if subject is self.key and self.generates_keys else None,
            *(f"key of a {to.target.name}" for to in self.references if to.property is subject),
            subject.column.doc or subject.column.comment,
        ]
        annotation = subject.kind.label + (" | None" if subject.nullable else "")
        return "; ".join([f"- `{subject.name}: {annotation}`", *filter(None, facts)])


@dataclass(frozen=True, eq=False)
class Schema:
    """All the object types of a project. Iterating over it yields each `TypeSchema`."""

    types: Mapping[str, TypeSchema]
    metadata: MetaData

    @cached_property
    def many_to_many(self) -> list[Link]:
        """The many-to-many links, one for each join table, each in its canonical direction."""
        links = (link for type_schema in self for link in type_schema.links.values())
        return [link for link in links if link.reference is None and link.canonical is link]

    def type_named(self, name: str) -> TypeSchema:
        """Return the object type with this name, or raise `UnknownName`."""
        if name not in self.types:
            visible = current_names.get().types(self.types)
            raise UnknownName(no_such("The ontology", "object type", name, visible))
        return self.types[name]

    def __iter__(self) -> Iterator[TypeSchema]:
        return iter(self.types.values())
