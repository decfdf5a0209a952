"""Aggregations as users write them, and their results in Foundry's shapes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from functools import partialmethod
from typing import Any, NoReturn

from ontology.client.backend import Backend
from ontology.errors import InvalidValue, brief
from ontology.query import aggregation as nodes
from ontology.query.predicates import Predicate
from ontology.query.references import property_of
from ontology.schema.kinds import TIMESTAMP
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property


@dataclass(frozen=True)
class MetricResult:
    name: str
    value: Any


@dataclass(frozen=True)
class GroupResult:
    group: dict[str, Any]
    """Keyed by the properties' camelCase names."""
    metrics: list[MetricResult]


@dataclass(frozen=True)
class AggregateObjectsResponse:
    data: list[GroupResult]
    excluded_items: int | None = None
    accuracy: str = "ACCURATE"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Pending:
    """An aggregation that has not been computed."""

    def __init__(self, compute: Callable[[], Any]) -> None:
        self.compute = compute

    def __bool__(self, *_other: object) -> NoReturn:
        raise InvalidValue("An aggregation has no value until you call .compute() on it.")

    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __float__ = __int__ = __bool__

    def __repr__(self) -> str:
        return "<an aggregation: call .compute() for its value>"


class Aggregatable:
    """What an object set, and a grouped one, can compute."""

    def _grouped(self) -> Grouped:
        raise NotImplementedError

    def group_by(self, *groupings: nodes.Grouping) -> Grouped:
        for each in groupings:
            if not isinstance(each, nodes.AnyGrouping):
                raise InvalidValue(
                    f"{brief(each)} is not a grouping. Write T.object_type.name.exact()."
                )
        base = self._grouped()
        return Grouped(base.type, base.where, base.backend, (*base.groupings, *groupings))

    def aggregate(self, metrics: Mapping[str, nodes.Metric]) -> Pending:
        if not isinstance(metrics, Mapping) or not all(
            isinstance(each, nodes.Metric) for each in metrics.values()
        ):
            raise InvalidValue(
                'aggregate() takes metrics by name: {"total": T.object_type.x.sum()}.'
            )
        return Pending(lambda: self._grouped().respond(metrics))

    def count(self) -> Pending:
        return self._single_metric("count", nodes.Metric("count", self._grouped().type.name))

    def _measure(self, measure: nodes.Measure, subject: object) -> Pending:
        measured = property_of(self._grouped().type, subject)
        name = "distinctCount" if measure == "distinct" else measure
        return self._single_metric(name, nodes.Metric(measure, measured.owner, measured.name))

    sum = partialmethod(_measure, "sum")
    avg = partialmethod(_measure, "avg")
    min = partialmethod(_measure, "min")
    max = partialmethod(_measure, "max")
    exact_distinct = approximate_distinct = partialmethod(_measure, "distinct")

    def _single_metric(self, name: str, metric: nodes.Metric) -> Pending:
        response = self.aggregate({name: metric})
        if self._grouped().groupings:
            return response
        return Pending(lambda: response.compute().data[0].metrics[0].value)


@dataclass(frozen=True, repr=False)
class Grouped(Aggregatable):
    """What `group_by` returns."""

    type: TypeSchema
    where: Predicate
    backend: Backend
    groupings: tuple[nodes.Grouping, ...] = ()

    def _grouped(self) -> Grouped:
        return self

    def respond(self, metrics: Mapping[str, nodes.Metric]) -> AggregateObjectsResponse:
        request = nodes.Aggregation(
            self.type.name, self.where, (*metrics.values(),), self.groupings
        )
        figures = self.backend.aggregate(request)
        data = [self._result(row, metrics) for row in figures.rows]
        return AggregateObjectsResponse(data, figures.excluded or None)

    def _result(self, row: list[Any], metrics: Mapping[str, nodes.Metric]) -> GroupResult:
        properties, values = self.type.properties, iter(row)
        group = {
            properties[each.property].api_name: _group_value(
                each, properties[each.property], next(values)
            )
            for each in self.groupings
        }
        results = [
            MetricResult(name, _metric_value(metric, self.type, next(values)))
            for name, metric in metrics.items()
        ]
        return GroupResult(group, results)


def _group_value(grouping: nodes.Grouping, subject: Property, raw: Any) -> Any:
    match grouping:
        case nodes.Ranges(bounds=bounds):
            return dict(
                zip(("startValue", "endValue"), map(_in_foundry_form, bounds[raw]), strict=True)
            )
        case nodes.FixedWidth(width=width):
            return int(Decimal(raw)) if isinstance(width, int) else float(raw)
        case nodes.Period():
            start = TIMESTAMP.decode(raw)
            return _in_foundry_form(start.date() if subject.kind.family == "date" else start)
    return None if raw is None else _in_foundry_form(subject.kind.decode(raw))


def _metric_value(metric: nodes.Metric, type_schema: TypeSchema, raw: Any) -> Any:
    if raw is not None and metric.property and metric.measure in ("min", "max"):
        kind = type_schema.properties[metric.property].kind
        if not kind.is_number:
            return _in_foundry_form(kind.decode(raw))
    return None if raw is None else float(raw)


def _in_foundry_form(value: object) -> object:
    """Foundry gives dates and times as text."""
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, date):
        return value.isoformat()
    return value.value if isinstance(value, Enum) else value
