"""Foundry's aggregation requests, and their answers."""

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
    type: Literal["exact"]
    max_group_count: Annotated[int, Field(gt=0)] | None = None
    include_null_values: bool | None = None
    default_value: str | None = None


class FixedWidthGrouping(AboutProperty):
    type: Literal["fixedWidth"]
    fixed_width: Annotated[int | float, Field(ge=1e-9)]


class Bounds(Message):
    start_value: Any = None
    end_value: Any = None


class RangesGrouping(AboutProperty):
    type: Literal["ranges"]
    ranges: list[Bounds]


class DurationGrouping(AboutProperty):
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
    aggregation: Annotated[list[Metric], Field(max_length=100)]
    group_by: Annotated[
        list[Annotated[Grouping, Field(discriminator="type")]], Field(max_length=10)
    ] = []


@dataclass(frozen=True)
class AggregationRunner:
    reader: SetReader
    objects: ObjectSet

    def answer(self, asked: AggregationRequest) -> Json:
        metrics = {self._name(each): self._metric(each) for each in asked.aggregation}
        if len(metrics) < len(asked.aggregation):
            raise InvalidValue("Two metrics have one name. Give each a `name` of its own.")
        groupings, top = _groupings_and_limit(asked)
        response = self.objects.group_by(*map(self._grouping, groupings)).respond(metrics)
        rows = [self._row(each, asked) for each in _sorted(response.data, asked.aggregation)[:top]]
        excluded = {"excludedItems": response.excluded_items} if response.excluded_items else {}
        return {"accuracy": response.accuracy, "data": rows, **excluded}

    def _subject(self, about: AboutProperty) -> Property:
        return about.subject(self.objects._type, self.reader.caller)

    def _name(self, metric: Metric) -> str:
        if metric.name or metric.type == "count":
            return metric.name or "count"
        return f"{self._subject(metric).api_name}.{metric.type}"

    def _metric(self, metric: Metric) -> nodes.Metric:
        type_name, fraction = self.objects._type.name, metric.approximate_percentile
        if metric.type == "count":
            return nodes.Metric("count", type_name)
        if metric.type == "approximatePercentile" and fraction is None:
            raise InvalidValue("Say which percentile, as in `approximatePercentile: 0.9`.")
        measure = cast(nodes.Measure, _MEASURES.get(metric.type, metric.type))
        return nodes.Metric(measure, type_name, self._subject(metric).name, fraction or 0.0)

    def _grouping(self, grouping: Grouping) -> nodes.AnyGrouping:
        reference = PropertyReference(subject := self._subject(grouping))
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
        values = zip(result.group.items(), asked.group_by, strict=True)
        group = {name: _group_value(value, grouping) for (name, value), grouping in values}
        metrics = [{k: x for k, x in vars(m).items() if x is not None} for m in result.metrics]
        return {"group": group, "metrics": metrics}


def _groupings_and_limit(asked: AggregationRequest) -> tuple[list[Grouping], int | None]:
    """With an order by metric, `maxGroupCount` keeps the first groups in that order."""
    limited = [x for x in asked.group_by if isinstance(x, ExactGrouping) and x.max_group_count]
    if not (limited and any(each.direction for each in asked.aggregation)):
        return asked.group_by, None
    if len(asked.group_by) > 1:
        raise InvalidValue("A `direction` and a `maxGroupCount` go together in one groupBy only.")
    return [limited[0].model_copy(update={"max_group_count": None})], limited[0].max_group_count


def _group_value(value: object, grouping: Grouping) -> object:
    if value is None and isinstance(grouping, ExactGrouping):
        return grouping.default_value
    if isinstance(value, Decimal) or (isinstance(value, int) and abs(value) > 2**53):
        return format(Decimal(value), "f")  # A JSON number would lose digits.
    return value


def _sorted(rows: list[GroupResult], metrics: list[Metric]) -> list[GroupResult]:
    """By each metric that has a direction, the first foremost. Groups without a value come last."""
    for index, metric in reversed(list(enumerate(metrics))):
        if metric.direction:
            valued = [row for row in rows if row.metrics[index].value is not None]
            valued.sort(
                key=lambda row: row.metrics[index].value, reverse=metric.direction == "DESC"
            )
            rows = valued + [row for row in rows if row.metrics[index].value is None]
    return rows
