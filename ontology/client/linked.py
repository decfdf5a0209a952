"""The link attributes of a loaded object.

Foundry's current SDK calls a link, as in `obj.link()`, and older versions do not. Both forms work.
"""

from __future__ import annotations

from typing import Any, NoReturn

from ontology.client.backend import Backend
from ontology.client.object_set import ObjectSet, object_set_class
from ontology.errors import InvalidValue, UnknownName
from ontology.query.predicates import Compare, Reached
from ontology.query.select import Select
from ontology.schema.links import Link


def linked_set(link: Link, key: object, backend: Backend) -> ObjectSet:
    """Return the set of objects that the stored object with this key reaches through `link`."""
    source = Compare(link.source.name, link.source.key.name, "eq", key)
    select = Select(link.target.name, Reached(link.source.name, link.name, source))
    return object_set_class(link.target)(backend, select)


class ToOne:
    """A link to at most one object, such as `contract.customer`. Call it to get that object."""

    __slots__ = ("_backend", "_link", "_source")

    def __init__(self, link: Link, source: Any, backend: Backend) -> None:
        self._link = link
        self._source = source
        self._backend = backend

    def get(self) -> Any:
        """Return the linked object, or None if there is none. Calling the link does the same."""
        link = self._link
        values = vars(self._source)
        if link.reference and link.source_holds_key and link.reference.property.name in values:
            key = values[link.reference.property.name]
            return None if key is None else self._backend.load(link.target, key)
        found = linked_set(link, self._source.get_primary_key(), self._backend).take(1)
        return found[0] if found else None

    def __call__(self) -> Any:
        return self.get()

    def __bool__(self, *_other: object) -> NoReturn:
        raise InvalidValue(self._hint)

    # Comparing a link is always a forgotten call, so that raises too.
    __eq__ = __bool__

    def __getattr__(self, name: str) -> NoReturn:
        raise UnknownName(self._hint)

    def __repr__(self) -> str:
        return f"<{self._hint}>"

    @property
    def _hint(self) -> str:
        link = self._link
        return (
            f"{link} is a link. Call it to get the {link.target.name}, or None: obj.{link.name}()."
        )
