"""The schema as the rest of ontofn sees it: types, and the references between them."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from sqlalchemy import Column, MetaData, Table
from sqlalchemy.types import NullType

from ontology.errors import InvalidValue, ProjectError, UnknownName, brief, no_such
from ontology.schema.columns import lossless
from ontology.schema.kinds import SUPPORTED, kind_of
from ontology.schema.properties import Property

if TYPE_CHECKING:
    from ontology.schema.object_type import ObjectType

OnDelete = Literal["refuse", "cascade", "clear"]


@dataclass(frozen=True, eq=False)
class Reference:
    """A foreign key: a property of `holder` that holds the key of a `target`."""

    holder: TypeSchema
    property: Property
    target: TypeSchema
    on_delete: OnDelete


@dataclass(eq=False)
class TypeSchema:
    name: str
    cls: type[ObjectType]
    table: Table
    columns: Mapping[str, Column[Any]]
    references: list[Reference] = field(default_factory=list)
    referrers: list[Reference] = field(default_factory=list)

    # Not read at declaration, because a foreign key's type may come from a later class.
    @cached_property
    def properties(self) -> dict[str, Property]:
        return {name: self._read(name, column) for name, column in self.columns.items()}

    @cached_property
    def key(self) -> Property:
        return next(each for each in self.properties.values() if each.column.primary_key)

    @cached_property
    def _by_any_name(self) -> dict[str, Property]:
        return {each.api_name: each for each in self.properties.values()} | self.properties

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.cls.__doc__ or "")

    def property_named(self, name: str) -> Property:
        if name not in self.properties:
            raise UnknownName(no_such(self.name, "property", name, self.properties))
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

    def describe(self) -> str:
        """The type's documentation and properties, in Markdown."""
        lines = [self._describe_property(each) for each in self.properties.values()]
        return "\n\n".join(filter(None, [self.doc, "\n".join(lines)]))

    def _describe_property(self, described: Property) -> str:
        facts = [
            "primary key" if described is self.key else None,
            "has a default" if described.has_default else None,
            *(f"key of a {to.target.name}" for to in self.references if to.property is described),
            described.column.doc or described.column.comment,
        ]
        annotation = described.kind.label + (" | None" if described.nullable else "")
        return "; ".join([f"- `{described.name}: {annotation}`", *filter(None, facts)])

    def _read(self, name: str, column: Column[Any]) -> Property:
        if column.foreign_keys and isinstance(column.type, NullType):
            target = next(iter(column.foreign_keys)).target_fullname
            raise ProjectError(
                f"{self.name}.{name} refers to {target}, which no object type declares. Write "
                "ForeignKey('table.column'), where a table is its class's name in snake_case."
            )
        column.type = lossless(column.type)
        if (kind := kind_of(column.type)) is None:
            raise ProjectError(
                f"{self.name}.{name} has the column type {type(column.type).__name__}, which "
                f"ontofn cannot store. Declare it as {SUPPORTED}."
            )
        return Property(self.name, name, kind, column)


@dataclass(frozen=True, eq=False)
class Schema:
    types: Mapping[str, TypeSchema]
    metadata: MetaData

    def type_named(self, name: str) -> TypeSchema:
        if name not in self.types:
            raise UnknownName(no_such("The ontology", "object type", name, self.types))
        return self.types[name]

    def __iter__(self) -> Iterator[TypeSchema]:
        return iter(self.types.values())
