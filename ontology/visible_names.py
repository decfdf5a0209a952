"""Which types, properties and links may be named to a user, in metadata or in an error."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ontology.context import ContextValue

if TYPE_CHECKING:
    from ontology.schema.model import TypeSchema
    from ontology.schema.properties import Property


@dataclass(frozen=True)
class VisibleNames:
    """The names in the schema that one user may see."""

    view: Mapping[str, Sequence[str]] | None = None
    """The user's types, each with its hidden properties. None for the owner, who sees all."""

    def types(self, names: Iterable[str]) -> list[str]:
        """Return the type names among `names` that the user may see."""
        return [name for name in names if self.view is None or name in self.view]

    def properties(self, type_schema: TypeSchema) -> list[str]:
        """Return the names of the type's properties that the user may see."""
        if self.view is None:
            return list(type_schema.properties)
        if type_schema.name not in self.view:
            return []
        return [name for name in type_schema.properties if name not in self.view[type_schema.name]]

    def title(self, type_schema: TypeSchema) -> Property:
        """Return the property by which the user knows an object: its title, or else its key."""
        if type_schema.title.name in self.properties(type_schema):
            return type_schema.title
        return type_schema.key

    def links(self, type_schema: TypeSchema) -> list[str]:
        """Return the names of the type's links whose two ends the user may see."""
        return [
            name
            for name, link in type_schema.links.items()
            if self.view is None or {link.source.name, link.target.name} <= self.view.keys()
        ]


current_names: ContextValue[VisibleNames] = ContextValue()
"""The names of the user for whom this thread is working. By default, the owner's."""
current_names.default = VisibleNames
