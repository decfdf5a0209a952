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
    """A user or a group, identified by its id."""

    type: Literal["user", "group"]
    """Whether it is a user or a group."""
    id: str
    """The user's or the group's id."""

    @classmethod
    def user(cls, id: str) -> Self:
        """Return the principal for the user with this id."""
        return cls("user", id)

    @classmethod
    def group(cls, id: str) -> Self:
        """Return the principal for the group with this id."""
        return cls("group", id)


@dataclass(frozen=True)
class Range(Generic[V]):
    """A range of values, as the key of a bucket. An end that is None is open."""

    min: V | None = None
    """The lower end."""
    max: V | None = None
    """The upper end."""


@dataclass
class SingleBucket(Generic[K, V]):
    """One group of an aggregation: its key, and the metric's value for it."""

    key: K
    """The value that the group's objects share."""
    value: V
    """The metric's value for the group."""


@dataclass
class NestedBucket(Generic[K, S, V]):
    """One group of a three-dimensional aggregation: its key, and a bucket for each segment."""

    key: K
    """The value that the group's objects share."""
    buckets: list[SingleBucket[S, V]]
    """A bucket for each segment of the group."""


@dataclass
class TwoDimensionalAggregation(Generic[K, V]):
    """A metric's value for each group of one grouping."""

    buckets: list[SingleBucket[K, V]]
    """A bucket for each group."""

    @classmethod
    def from_osdk(cls, result: Grouped, key: str | None = None) -> Self:
        """Convert the result of `group_by(...).count().compute()`, or of another single metric.

        `key` names the grouped property, and may be left out.
        """
        return cls([SingleBucket(*row) for row in _rows(result, key)])


@dataclass
class ThreeDimensionalAggregation(Generic[K, S, V]):
    """A metric's value for each group of one grouping, split into segments by a second."""

    buckets: list[NestedBucket[K, S, V]]
    """A nested bucket for each group."""

    @classmethod
    def from_osdk(cls, result: Grouped, key: str | None = None, segment: str | None = None) -> Self:
        """Convert a computed aggregation that has two `group_by`s and one metric.

        `key` and `segment` name the outer and the inner property. By default they are taken in the
        order of grouping.
        """
        nested = defaultdict(list)
        for outer, inner, value in _rows(result, key, segment):
            nested[outer].append(SingleBucket(inner, value))
        return cls([NestedBucket(*each) for each in nested.items()])


def _rows(result: Grouped, *names: str | None) -> Iterator[tuple[Any, ...]]:
    """Yield each group's keys, in the order of `names`, followed by its first metric's value."""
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
        for name in wanted:
            if name not in group:
                raise InvalidValue(no_such("The result", "grouping", name, group))
        keys = [_key(group[name]) for name in wanted]
        yield (*keys, item["metrics"][0]["value"])


def _key(value: object) -> object:
    """Return a group's key as Foundry gives it: a `Range`, a boolean, None, or else text."""
    if isinstance(value, dict):
        return Range(value.get("startValue"), value.get("endValue"))
    return value if isinstance(value, bool | None) else str(value)
