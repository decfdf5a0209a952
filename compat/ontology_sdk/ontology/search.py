"""Exports each type's properties for filters: `ContractObjectType` is `Contract.object_type`."""

from typing import Self

from ontology.query.references import TypeReference
from ontology_sdk._per_type import per_type


class _Searcher(TypeReference):
    """A type's `object_type` that can also be called."""

    def __call__(self) -> Self:
        """Return this object. In Foundry it is a class, which some code instantiates."""
        return self


__path__: list[str] = []  # Makes this a package, so that each type can have a submodule.
__getattr__, __dir__ = per_type("ObjectType", _Searcher)
