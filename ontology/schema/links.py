"""How the objects of one type lead to those of another."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from sqlalchemy import Column

from ontology.schema.names import camel_case
from ontology.schema.properties import Property

if TYPE_CHECKING:
    from ontology.schema.model import TypeSchema

OnDelete = Literal["refuse", "cascade", "clear"]


@dataclass(frozen=True, eq=False)
class Reference:
    """A foreign key: a property of `holder` that holds the key of a `target`."""

    holder: TypeSchema
    property: Property
    target: TypeSchema
    on_delete: OnDelete


@dataclass(eq=False)
class Link:
    """One direction of a `relationship()`.

    The key of a source object is in `source_column`, and that of its target in `target_column`, in
    the same row: one of the source's table, of the target's, or of a table of pairs.
    """

    source: TypeSchema
    name: str
    target: TypeSchema
    to_many: bool
    source_column: Column[Any]
    target_column: Column[Any]
    reference: Reference | None
    """The foreign key, unless the link is many-to-many."""
    source_holds_key: bool
    reverse: Link | None = None

    @property
    def api_name(self) -> str:
        return camel_case(self.name)

    @property
    def principal(self) -> Link:
        """The one of its two directions in which a many-to-many change is always stated."""
        return min(self, self.reverse or self, key=str)

    def __str__(self) -> str:
        return f"{self.source.name}.{self.name}"
