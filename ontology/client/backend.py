"""The interface through which a client reads data and uploads files."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

from ontology.client.calls import Calls
from ontology.client.rows import objects_from
from ontology.media import Media
from ontology.query.aggregation import Aggregation, AggregationResult
from ontology.query.select import Select
from ontology.schema.links import Link
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.object_type import ObjectType

if TYPE_CHECKING:
    from ontology.client.container import Edits

Row = Sequence[Any]
"""An object's values in the order of its type's properties, as the database driver gives them."""


class Backend(ABC):
    """A client's source of data.

    In the host, a backend runs SQL. In a sandbox, it sends each request to the host over a pipe.
    """

    calls: Calls
    """Calls the project's queries and actions. Set by the code that loads the functions."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.containers: list[Edits] | None = None
        """The edits containers that the running function has made, or None outside a function.

        They are kept so that edits which the function forgets to return can be reported.
        """
        self.on_upload: Callable[[bytes, Media], None] | None = None
        """What to call with each file that the running function uploads."""
        self.while_indexing: Callable[[], AbstractContextManager[object]] = nullcontext
        """The context in which a search has files read, such as one that stops a job's clock."""

    @abstractmethod
    def get(self, type_name: str, key: Any) -> Row | None:
        """Return the row of the object with this key, or None if there is no such object."""

    @abstractmethod
    def scan(self, select: Select) -> Generator[Sequence[Row], None, None]:
        """Yield the rows that `select` matches, a page at a time."""

    @abstractmethod
    def aggregate(self, request: Aggregation) -> AggregationResult:
        """Run an aggregation and return its rows."""

    @abstractmethod
    def read_media(self, media: Media) -> bytes:
        """Return the content of a stored or uploaded file."""

    @abstractmethod
    def upload(self, body: bytes, filename: str) -> Media:
        """Keep a file until an edit stores it, and return the `Media` that refers to it."""

    def upload_for_code(self, body: bytes, filename: str) -> Media:
        """Upload a file that code gives to its client, and tell `on_upload` of it."""
        media = self.upload(body, filename)
        if self.on_upload:
            self.on_upload(body, media)
        return media

    def interrupt(self) -> None:  # noqa: B027
        """Stop the running query, if this backend can. Called from another thread."""

    def load(self, type_schema: TypeSchema, key: Any) -> ObjectType | None:
        """Return the object with this key, or None if there is no such object."""
        row = self.get(type_schema.name, key)
        return None if row is None else objects_from([row], type_schema, self)[0]

    def follow(self, link: Link, loaded: ObjectType) -> object:
        """Return the value of a link attribute of a loaded object: an object set or a `ToOne`."""
        from ontology.client.linked import ToOne, linked_set  # That module imports this one.

        if link.to_many:
            return linked_set(link, loaded.get_primary_key(), self)
        return ToOne(link, loaded, self)
