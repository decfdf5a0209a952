"""Foreign keys and links between object types."""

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
    """One direction of a `relationship()`, from a `source` type to a `target` type.

    Two objects are linked if one row has the source's key in `source_column` and the target's key
    in `target_column`. That row is in the source's table, the target's table or a join table.
    """

    source: TypeSchema
    name: str
    target: TypeSchema
    to_many: bool
    source_column: Column[Any]
    target_column: Column[Any]
    reference: Reference | None
    """The foreign key behind the link, or None if the link is many-to-many."""
    source_holds_key: bool
    """Whether the foreign key is a property of the source, not of the target."""
    reverse: Link | None = None
    """The link in the opposite direction, if the target's type declares one."""

    @property
    def api_name(self) -> str:
        """The link's name in camelCase, as Foundry's API spells it."""
        return camel_case(self.name)

    @property
    def canonical(self) -> Link:
        """The direction in which changes to this many-to-many link are recorded.

        It is this link or its reverse, whichever name sorts first, so that each change has one
        form.
        """
        return min(self, self.reverse or self, key=str)

    def __str__(self) -> str:
        return f"{self.source.name}.{self.name}"
