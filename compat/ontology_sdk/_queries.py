"""`client.ontology.queries`, which calls query functions by name."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from functions.api import ThreeDimensionalAggregation, TwoDimensionalAggregation
from ontology.errors import InvalidValue
from ontology_sdk._by_name import ByName, naming_errors, without_empty


@dataclass(frozen=True)
class Group:
    """One bucket of an aggregation that a query returned."""

    key: Any
    value: Any


@dataclass(frozen=True)
class NestedGroup:
    """One outer bucket of a three-dimensional aggregation that a query returned."""

    key: Any
    groups: list[Group]


@dataclass(frozen=True)
class QueryAggregation:
    """A two- or three-dimensional aggregation, as the caller of a query receives it."""

    groups: list[Group] | list[NestedGroup]


class Queries(ByName):
    """Has one method for each of the project's queries. This is `client.ontology.queries`.

    Each method takes the query's parameters by name, and returns its result.
    """

    _noun = "query"

    def _names(self) -> Collection[str]:
        return self._backend().calls.queries()

    def _call(self, name: str, /, *values: Any, **named: Any) -> Any:
        if values:
            raise InvalidValue(f"The query {name} takes its parameters by name, as in x=1.")
        calls = self._backend().calls
        with naming_errors(in_query=True):
            return _in_foundry_form(calls.query(calls.queries()[name], without_empty(named)))


def _in_foundry_form(value: Any) -> Any:
    """Convert an aggregation to the shape that Foundry gives callers. Leave other values alone."""

    def groups(buckets: list[Any]) -> list[Group]:
        return [Group(each.key, each.value) for each in buckets]

    if isinstance(value, TwoDimensionalAggregation):
        return QueryAggregation(groups(value.buckets))
    if isinstance(value, ThreeDimensionalAggregation):
        return QueryAggregation([NestedGroup(x.key, groups(x.buckets)) for x in value.buckets])
    return value
