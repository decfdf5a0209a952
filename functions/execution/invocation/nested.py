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
    catalog: Catalog
    """The whole one, so that a function which is withheld is refused by name."""
    backend: Backend
    refusals: Mapping[str, str]
    """For each function that may not be called from here, why not."""
    run: Callable[[Function, bytes], bytes]

    def queries(self) -> Mapping[str, str]:
        return queries_in(self.catalog)

    def query(self, function: str, arguments: Arguments) -> Any:
        if reason := self.refusals.get(function):
            raise Refused(reason)
        called = self.catalog.function_named(function)
        result = self.run(called, called.encode_arguments(arguments))
        return called.decode_result(result, self.backend)
