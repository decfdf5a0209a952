"""The schema as the rest of ontofn sees it: types, and the references between them."""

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

if TYPE_CHECKING:
    from ontology.schema.object_type import ObjectType

OBJECT_RID_KIND = "phonograph2-objects.main.object"


@dataclass(eq=False)
class TypeSchema:
    name: str
    cls: type[ObjectType]
    table: Table
    columns: Mapping[str, Column[Any]]
    references: list[Reference] = field(default_factory=list)
    referrers: list[Reference] = field(default_factory=list)
    links: dict[str, Link] = field(default_factory=dict)

    # Not read at declaration, because a foreign key's type may come from a later class.
    @cached_property
    def properties(self) -> dict[str, Property]:
        return {name: read_property(self.cls, name, each) for name, each in self.columns.items()}

    @cached_property
    def key(self) -> Property:
        return next(each for each in self.properties.values() if each.column.primary_key)

    @cached_property
    def media(self) -> list[Property]:
        return [each for each in self.properties.values() if each.kind.family == "media"]

    @cached_property
    def title(self) -> Property:
        """The property by which people know an object."""
        named = (self.properties.get(name) for name in ("title", "name"))
        return next((each for each in named if each and each.kind.family == "text"), self.key)

    @cached_property
    def updated_by_rule(self) -> list[Property]:
        """The properties with an `onupdate`."""
        return [each for each in self.properties.values() if each.column.onupdate is not None]

    @cached_property
    def _by_any_name(self) -> dict[str, Property]:
        return {each.api_name: each for each in self.properties.values()} | self.properties

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.cls.__doc__ or "")

    @property
    def generates_keys(self) -> bool:
        return self.key.has_default or self.counts_keys

    @property
    def counts_keys(self) -> bool:
        """Whether the database numbers new objects, which it can do only at the commit."""
        column = self.key.column
        is_computed = column.default is not None and not column.default.is_sequence
        return column is self.table.autoincrement_column and not is_computed

    def link_named(self, name: str) -> Link:
        """By its own name, or in camelCase."""
        for link in self.links.values():
            if name in (link.name, link.api_name):
                return link
        raise UnknownLink(no_such(self.name, "link", name, self.links))

    def link_to(self, name: str, target: str) -> Link:
        if (link := self.link_named(name)).target.name != target:
            raise InvalidValue(f"{link} leads to {link.target.name}, not to {target}.")
        return link

    def key_in(self, given: Any) -> Any:
        """The key in an object or its rid. Anything else is taken for a key, unchecked."""
        if identity := identity_in(given, OBJECT_RID_KIND):
            type_name, given = from_json(identity)
            if type_name != self.name:
                raise ValueError(f"Input should be a {self.name}, not a {type_name}")
        return self.key_of(given) if hasattr(given, "object_type") else given

    def property_named(self, name: str) -> Property:
        if name not in self.properties:
            links = f" Its links: {', '.join(self.links)}." if self.links else ""
            raise UnknownName(no_such(self.name, "property", name, self.properties) + links)
        return self.properties[name]

    def field_named(self, name: str) -> Property:
        """The property for a field of an edit, which Foundry spells in camelCase."""
        return self._by_any_name.get(name) or self.property_named(name)

    def key_of(self, given: Any) -> Any:
        """The key of an object of this type, or `given` itself, checked as a key."""
        if isinstance(given, self.cls):
            return given.get_primary_key()
        if given is None or hasattr(given, "object_type"):
            raise InvalidValue(
                f"Expected an object of this project's type {self.name} or its key, but got "
                f"{brief(given)}." + (" get() gives None for a missing key." * (given is None))
            )
        return self.key.accept(given)

    def label(self, key: object) -> str:
        """How messages name one object."""
        return f"{self.name} {brief(key) if isinstance(key, str) else key}"

    def describe(self, hidden: Collection[str] = (), types: Collection[str] | None = None) -> str:
        """Its documentation, properties and links to these `types`, in Markdown."""
        shown = (each for name, each in self.properties.items() if name not in hidden)
        lines = [self._describe_property(each) for each in shown]
        lines += [
            f"- `{name}()`: link to {'many' if link.to_many else 'one'} {link.target.name}"
            for name, link in self.links.items()
            if types is None or link.target.name in types
        ]
        return "\n\n".join(filter(None, [self.doc, "\n".join(lines)]))

    def _describe_property(self, type_schema: Property) -> str:
        facts = [
            "primary key" if type_schema is self.key else None,
            "has a default" if type_schema.has_default else None,
            "generated if omitted" if type_schema is self.key and self.generates_keys else None,
            *(f"key of a {to.target.name}" for to in self.references if to.property is type_schema),
            type_schema.column.doc or type_schema.column.comment,
        ]
        annotation = type_schema.kind.label + (" | None" if type_schema.nullable else "")
        return "; ".join([f"- `{type_schema.name}: {annotation}`", *filter(None, facts)])


@dataclass(frozen=True, eq=False)
class Schema:
    types: Mapping[str, TypeSchema]
    metadata: MetaData

    @cached_property
    def many_to_many(self) -> list[Link]:
        """Each table of pairs, as the principal direction of its link."""
        links = (link for type_schema in self for link in type_schema.links.values())
        return [link for link in links if link.reference is None and link.principal is link]

    def type_named(self, name: str) -> TypeSchema:
        if name not in self.types:
            raise UnknownName(no_such("The ontology", "object type", name, self.types))
        return self.types[name]

    def __iter__(self) -> Iterator[TypeSchema]:
        return iter(self.types.values())
