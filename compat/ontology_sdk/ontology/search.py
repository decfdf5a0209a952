"""`ContractObjectType`, which is the same as `Contract.object_type`, and so on."""

from typing import Self

from ontology.query.references import TypeReference
from ontology_sdk._per_type import per_type


class _Searcher(TypeReference):
    def __call__(self) -> Self:
        """Foundry's is a class, which some code instantiates."""
        return self


__path__: list[str] = []  # It has a module for each type too.
__getattr__, __dir__ = per_type("ObjectType", _Searcher)
