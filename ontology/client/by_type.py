"""The namespace behind `client.ontology.objects` and `edits.objects`."""

from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

from ontology.schema.model import Schema, TypeSchema
from ontology.visible_names import current_names

T = TypeVar("T")


class ByType(Generic[T]):
    """A namespace with one attribute for each object type, built on first use by `build`."""

    def __init__(self, schema: Callable[[], Schema], build: Callable[[TypeSchema], T]) -> None:
        self._schema = schema
        self._build = cache(build)

    def __getattr__(self, name: str) -> T:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._build(self._schema().type_named(name))

    def __dir__(self) -> list[str]:
        return current_names.get().types(self._schema().types)

    def __repr__(self) -> str:
        return f"<object types: {', '.join(dir(self))}>"
