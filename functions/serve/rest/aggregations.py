"""Reads Foundry's aggregation requests, and writes their answers."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from functions.serve.rest.object_sets import AboutProperty, SetReader
from functions.serve.routing import Json, Message
from ontology.client.aggregation import GroupResult
from ontology.client.object_set import ObjectSet
from ontology.errors import InvalidValue
from ontology.query import aggregation as nodes
from ontology.query.references import PropertyReference
from ontology.schema.properties import Property

_MEASURES = {
    "exactDistinct": "distinct",
    "approximateDistinct": "distinct",
    "approximatePercentile": "percentile",
}


class Metric(AboutProperty):
    """A number to compute for each group. With a `direction`, the groups are sorted by it."""

    type: Literal[
        "count",
        "sum",
        "avg",
        "min",
        "max",
        "exactDistinct",
        "approximateDistinct",
        "approximatePercentile",
    ]
    name: str | None = None
    direction: Literal["ASC", "DESC"] | None = None
    approximate_percentile: Annotated[float, Field(ge=0, le=1)] | None = None


class ExactGrouping(AboutProperty):
    """A group for each value. `defaultValue` names the group of objects that have none."""

    type: Literal["exact"]
    max_group_count: Annotated[int, Field(gt=0)] | None = None
    include_null_values: bool | None = None
    default_value: str | None = None


class FixedWidthGrouping(AboutProperty):
    """A group for each interval of a number."""

    type: Literal["fixedWidth"]
    fixed_width: Annotated[int | float, Field(ge=1e-9)]


class Bounds(Message):
    """A range that includes its start and excludes its end. Either may be left out."""

    start_value: Any = None
    end_value: Any = None


class RangesGrouping(AboutProperty):
    """A group for each range."""

    type: Literal["ranges"]
    ranges: list[Bounds]


class DurationGrouping(AboutProperty):
    """A group for each period of `value` units, in UTC."""

    type: Literal["duration"]
    value: Annotated[int, Field(gt=0, le=100_000)]
    unit: Literal[
        "MILLISECONDS",
        "SECONDS",
        "MINUTES",
        "HOURS",
        "DAYS",
        "WEEKS",
        "MONTHS",
        "QUARTERS",
        "YEARS",
    ]


Grouping = ExactGrouping | FixedWidthGrouping | RangesGrouping | DurationGrouping


class AggregationRequest(Message):
    """The metrics to compute, and how to group the objects."""

    aggregation: Annotated[list[Metric], Field(max_length=100)]
    group_by: Annotated[
        list[Annotated[Grouping, Field(discriminator="type")]], Field(max_length=10)
    ] = []


@dataclass(frozen=True)
class AggregationRunner:
    """Runs Foundry's aggregation requests on one object set."""

    reader: SetReader
    objects: ObjectSet

    def answer(self, asked: AggregationRequest) -> Json:
        """Run the request, and return Foundry's JSON for its result."""
        metrics = {self._name(each): self._metric(each) for each in asked.aggregation}
        if len(metrics) < len(asked.aggregation):
            raise InvalidValue("Two metrics have one name. Give each a `name` of its own.")
        groupings, top = _groupings_and_limit(asked)
        response = self.objects.group_by(*map(self._grouping, groupings)).run_query(metrics)
        rows = [self._row(each, asked) for each in _sorted(response.data, asked.aggregation)[:top]]
        answer: Json = {"accuracy": response.accuracy, "data": rows}
        if response.excluded_items:
            answer["excludedItems"] = response.excluded_items
        return answer

    def _subject(self, about: AboutProperty) -> Property:
        return about.subject(self.objects._type, self.reader.caller)

    def _name(self, metric: Metric) -> str:
        """Return the name of a metric in the answer: its own, or one made from its property."""
        if metric.name or metric.type == "count":
            return metric.name or "count"
        return f"{self._subject(metric).api_name}.{metric.type}"

    def _metric(self, metric: Metric) -> nodes.Metric:
        type_name = self.objects._type.name
        fraction = metric.approximate_percentile
        if metric.type == "count":
            return nodes.Metric("count", type_name)
        if metric.type == "approximatePercentile" and fraction is None:
            raise InvalidValue("Say which percentile, as in `approximatePercentile: 0.9`.")
        measure = cast(nodes.Measure, _MEASURES.get(metric.type, metric.type))
        return nodes.Metric(measure, type_name, self._subject(metric).name, fraction or 0.0)

    def _grouping(self, grouping: Grouping) -> nodes.AnyGrouping:
        subject = self._subject(grouping)
        reference = PropertyReference(subject)
        match grouping:
            case ExactGrouping():
                with_nulls = grouping.include_null_values or grouping.default_value is not None
                return reference.exact(grouping.max_group_count, with_nulls)
            case FixedWidthGrouping():
                return reference.fixed_width(grouping.fixed_width)
            case RangesGrouping():
                pairs = ((each.start_value, each.end_value) for each in grouping.ranges)
                return reference.ranges([self.reader.value(subject, x) for x in p] for p in pairs)
            case DurationGrouping():
                unit = cast(nodes.Unit, grouping.unit.lower())
                return nodes.Period(subject.owner, subject.name, unit, grouping.value)

    def _row(self, result: GroupResult, asked: AggregationRequest) -> Json:
        """Return the JSON for one group and its metrics."""
        values = zip(result.group.items(), asked.group_by, strict=True)
        group = {name: _group_value(value, grouping) for (name, value), grouping in values}
        metrics = [{k: x for k, x in vars(m).items() if x is not None} for m in result.metrics]
        return {"group": group, "metrics": metrics}


def _groupings_and_limit(asked: AggregationRequest) -> tuple[list[Grouping], int | None]:
    """Return the groupings to query with, and how many groups to keep after sorting.

    With an order by metric, `maxGroupCount` keeps the first groups in that order, so it cannot be
    left to the query, which would keep the largest.
    """
    limited = [x for x in asked.group_by if isinstance(x, ExactGrouping) and x.max_group_count]
    if not (limited and any(each.direction for each in asked.aggregation)):
        return asked.group_by, None
    if len(asked.group_by) > 1:
        raise InvalidValue("A `direction` and a `maxGroupCount` go together in one groupBy only.")
    return [limited[0].model_copy(update={"max_group_count": None})], limited[0].max_group_count


def _group_value(value: object, grouping: Grouping) -> object:
    """Return a group's value as Foundry's JSON spells it."""
    if value is None and isinstance(grouping, ExactGrouping):
        return grouping.default_value
    if isinstance(value, Decimal) or (isinstance(value, int) and abs(value) > 2**53):
        return format(Decimal(value), "f")  # A JSON number would lose digits.
    return value


def _sorted(rows: list[GroupResult], metrics: list[Metric]) -> list[GroupResult]:
    """Return the groups sorted by each metric that has a direction, the first foremost.

    Groups without a value come last.
    """
    for index, metric in reversed(list(enumerate(metrics))):
        if metric.direction:
            valued = [row for row in rows if row.metrics[index].value is not None]
            valued.sort(
                key=lambda row: row.metrics[index].value, reverse=metric.direction == "DESC"
            )
            rows = valued + [row for row in rows if row.metrics[index].value is None]
    return rows
