"""The seam between a client and its data: SQL in the host, or the pipe from a sandbox."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Any

from ontology.client.calls import Calls
from ontology.client.rows import objects_from
from ontology.media import Media
from ontology.query.aggregation import Aggregation, Figures
from ontology.query.select import Select
from ontology.schema.links import Link
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.object_type import ObjectType

if TYPE_CHECKING:
    from ontology.client.container import Edits

Row = Sequence[Any]
"""An object's values in the order of its type's properties, as the database driver gives them."""


class Backend(ABC):
    calls: Calls
    """Set by whoever knows the project's functions."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.containers: list[Edits] | None = None
        """While a function runs, every edits container it makes, so that none is lost unseen."""

    @abstractmethod
    def get(self, type_name: str, key: Any) -> Row | None: ...

    @abstractmethod
    def scan(self, select: Select) -> Generator[Sequence[Row], None, None]:
        """The rows, a page at a time."""

    @abstractmethod
    def aggregate(self, request: Aggregation) -> Figures: ...

    @abstractmethod
    def read_media(self, media: Media) -> bytes: ...

    @abstractmethod
    def upload(self, body: bytes, filename: str) -> Media: ...

    def interrupt(self) -> None:  # noqa: B027
        """From another thread, stop the query that is running, if that can be done."""

    def load(self, type_schema: TypeSchema, key: Any) -> ObjectType | None:
        row = self.get(type_schema.name, key)
        return None if row is None else objects_from([row], type_schema, self)[0]

    def follow(self, link: Link, loaded: ObjectType) -> object:
        """The value of a link's attribute on a loaded object."""
        from ontology.client.linked import ToOne, linked_set  # They are built on this class.

        if link.to_many:
            return linked_set(link, loaded.get_primary_key(), self)
        return ToOne(link, loaded, self)
