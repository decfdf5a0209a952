"""Queries that a running function calls. They share its user, snapshot and deadline."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from functions.loading.catalog import Catalog, queries_in
from functions.loading.function import Function
from ontology.client.backend import Backend
from ontology.client.calls import Arguments, Calls
from ontology.errors import Refused


@dataclass(frozen=True)
class NestedCalls(Calls):
    """Lets a running function call the project's other functions through `client.ontology`."""

    catalog: Catalog
    """The owner's catalog, so that a function withheld from the user is refused, not unknown."""
    backend: Backend
    refusals: Mapping[str, str]
    """The reason for refusing each function that may not be called as a query."""
    run: Callable[[Function, bytes], bytes]
    """Calls a function with JSON arguments, and returns its result as JSON."""

    def queries(self) -> Mapping[str, str]:
        return queries_in(self.catalog)

    def query(self, function: str, arguments: Arguments) -> Any:
        if reason := self.refusals.get(function):
            raise Refused(reason)
        called = self.catalog.function_named(function)
        result = self.run(called, called.encode_arguments(arguments))
        return called.decode_result(result, self.backend)
