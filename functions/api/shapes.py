"""The values, other than Python's own, that Foundry's functions take and return."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypeVar

from ontology.client.aggregation import AggregateObjectsResponse
from ontology.errors import InvalidValue, brief, no_such
from ontology.schema.names import camel_case

K = TypeVar("K")
S = TypeVar("S")
V = TypeVar("V")
Grouped = AggregateObjectsResponse | dict[str, Any]


@dataclass(frozen=True)
class Principal:
    type: Literal["user", "group"]
    id: str

    @classmethod
    def user(cls, id: str) -> Self:
        return cls("user", id)

    @classmethod
    def group(cls, id: str) -> Self:
        return cls("group", id)


@dataclass(frozen=True)
class Range(Generic[V]):
    min: V | None = None
    max: V | None = None


@dataclass
class SingleBucket(Generic[K, V]):
    key: K
    value: V


@dataclass
class NestedBucket(Generic[K, S, V]):
    key: K
    buckets: list[SingleBucket[S, V]]


@dataclass
class TwoDimensionalAggregation(Generic[K, V]):
    buckets: list[SingleBucket[K, V]]

    @classmethod
    def from_osdk(cls, result: Grouped, key: str | None = None) -> Self:
        """From what `group_by(...).count().compute()` gives, or any other one metric."""
        return cls([SingleBucket(*row) for row in _rows(result, key)])


@dataclass
class ThreeDimensionalAggregation(Generic[K, S, V]):
    buckets: list[NestedBucket[K, S, V]]

    @classmethod
    def from_osdk(cls, result: Grouped, key: str | None = None, segment: str | None = None) -> Self:
        nested = defaultdict(list)
        for outer, inner, value in _rows(result, key, segment):
            nested[outer].append(SingleBucket(inner, value))
        return cls([NestedBucket(*each) for each in nested.items()])


def _rows(result: Grouped, *names: str | None) -> Iterator[tuple[Any, ...]]:
    if isinstance(result, AggregateObjectsResponse):
        result = result.to_dict()
    if not isinstance(result, dict):
        raise InvalidValue(f"from_osdk takes a grouped result of compute(), not {brief(result)}.")
    for item in result["data"]:
        group = item["group"]
        if len(group) != len(names):
            raise InvalidValue(
                f"This needs {len(names)} group_by, and the result has {len(group)}."
            )
        wanted = [camel_case(name or own) for name, own in zip(names, group, strict=True)]
        for name in {*wanted} - group.keys():
            raise InvalidValue(no_such("The result", "grouping", name, group))
        yield *(_key(group[name]) for name in wanted), item["metrics"][0]["value"]


def _key(value: object) -> object:
    if isinstance(value, dict):
        return Range(value.get("startValue"), value.get("endValue"))
    return value if isinstance(value, bool | None) else str(value)
