"""The base class and helpers of `client.ontology.actions`, `batch_actions` and `queries`."""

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
    """A namespace with one method for each action or query, by its own name or in snake_case."""

    _noun: str

    def __init__(self, backend: Callable[[], Backend]) -> None:
        self._backend = backend

    @abstractmethod
    def _names(self) -> Collection[str]:
        """Return the names of the project's actions or queries."""

    @abstractmethod
    def _call(self, name: str, /, *values: Any, **named: Any) -> Any:
        """Call the action or query with this name."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        names = {spelling: each for each in self._names() for spelling in (snake_case(each), each)}
        if name not in names:
            raise UnknownName(no_such("The project", self._noun, name, dir(self)))
        return partial(self._call, names[name])

    def __dir__(self) -> list[str]:
        return list({snake_case(each) for each in self._names()})


def without_empty(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Return the parameters, leaving out those whose value is `Empty.value`."""
    return {name: value for name, value in parameters.items() if value is not Empty.value}


@contextmanager
def naming_errors(*, in_query: bool = False) -> Iterator[None]:
    """Give each `OntologyError` the `name` attribute by which Foundry code tells errors apart."""
    try:
        yield
    except OntologyError as error:
        error.name = name_of(error, in_query=in_query)  # type: ignore[attr-defined]
        raise
