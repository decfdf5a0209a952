"""What `actions`, `batch_actions` and `queries` share: one method for each that the project has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from foundry_sdk_runtime.errors import name_of
from foundry_sdk_runtime.types.null_types import Empty
from ontology.client.backend import Backend
from ontology.errors import OntologyError, UnknownName, no_such
from ontology.schema.names import snake_case


class ByName(ABC):
    _noun: str

    def __init__(self, backend: Callable[[], Backend]) -> None:
        self._backend = backend

    @abstractmethod
    def _names(self) -> Collection[str]: ...

    @abstractmethod
    def _call(self, name: str, /, *values: Any, **named: Any) -> Any: ...

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        names = {spelling: each for each in self._names() for spelling in (snake_case(each), each)}
        if name not in names:
            raise UnknownName(no_such("The project", self._noun, name, dir(self)))
        return partial(self._call, names[name])

    def __dir__(self) -> list[str]:
        return [*{snake_case(each) for each in self._names()}]


def without_empty(parameters: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if value is not Empty.value}


@contextmanager
def naming_errors(*, in_query: bool = False) -> Iterator[None]:
    """Foundry code tells errors apart by `name`."""
    try:
        yield
    except OntologyError as error:
        error.name = name_of(error, in_query=in_query)  # type: ignore[attr-defined]
        raise
