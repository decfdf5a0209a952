"""Aggregation requests, made of metrics and groupings, and their answers."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from ontology.query.predicates import Predicate

Measure = Literal["count", "sum", "avg", "min", "max", "distinct", "percentile"]
Unit = Literal[
    "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "months", "quarters", "years"
]
SECONDS_IN = {"milliseconds": 0.001, "seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}


@dataclass(frozen=True)
class Metric:
    """A number to compute for each group. With no property, it is the count of objects."""

    measure: Measure
    type: str
    property: str | None = None
    fraction: Annotated[float, Field(ge=0, le=1)] = 0.5
    """Which percentile, from 0 to 1. Other measures ignore it."""


@dataclass(frozen=True)
class Exact:
    """A group for each value of a property. Past `most` groups, the largest are kept."""

    type: str
    property: str
    most: PositiveInt
    with_nulls: bool
    node: Literal["exact"] = "exact"


@dataclass(frozen=True)
class Ranges:
    """A group for each range of a property's values.

    A range includes its start and excludes its end. A bound of None leaves that side open.
    """

    type: str
    property: str
    bounds: tuple[tuple[Any, Any], ...]
    node: Literal["ranges"] = "ranges"


@dataclass(frozen=True)
class FixedWidth:
    """A group for each interval of a number, all of one width."""

    type: str
    property: str
    width: PositiveInt | PositiveFloat
    node: Literal["fixed_width"] = "fixed_width"


@dataclass(frozen=True)
class Period:
    """A group for each period of a date or a time, in UTC.

    Periods of days or shorter units count from 1970, and a week starts on Monday.
    """

    type: str
    property: str
    unit: Unit
    length: Annotated[int, Field(gt=0, le=1_000_000)]
    node: Literal["period"] = "period"


AnyGrouping = Exact | Ranges | FixedWidth | Period
Grouping = Annotated[AnyGrouping, Field(discriminator="node")]


@dataclass(frozen=True)
class Aggregation:
    """A request for metrics, for each group of the objects that match a filter."""

    type: str
    where: Predicate
    metrics: tuple[Metric, ...]
    groupings: tuple[Grouping, ...] = ()


@dataclass(frozen=True)
class AggregationResult:
    """The answer to an `Aggregation`.

    Each row holds one group's values and then its metrics, as the database driver gives them.
    """

    rows: list[list[Any]]
    excluded: int
    """How many objects are in groups that were left out."""
