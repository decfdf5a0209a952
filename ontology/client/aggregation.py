"""The aggregation methods of object sets, and their results in Foundry's shapes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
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
    """The value of one metric for one group, under the name that `aggregate()` was given."""

    name: str
    value: Any


@dataclass(frozen=True)
class GroupResult:
    """One group of an aggregation's result."""

    group: dict[str, Any]
    """The values that define the group, keyed by the properties' camelCase names."""
    metrics: list[MetricResult]
    """The group's metrics, in the order in which they were requested."""


@dataclass(frozen=True)
class AggregateObjectsResponse:
    """The result of an aggregation that has groups or named metrics."""

    data: list[GroupResult]
    """The groups. Without `group_by`, a single group covers the whole set."""
    excluded_items: int | None = None
    """How many objects are in groups that `max_group_count` left out, or None if none are."""
    accuracy: str = "ACCURATE"
    """Always "ACCURATE", because ontofn never estimates."""

    def to_dict(self) -> dict[str, Any]:
        """Return the result as nested dicts and lists."""
        return asdict(self)


class Pending:
    """An aggregation that has not run yet. Call `compute()` to get its value."""

    def __init__(self, compute: Callable[[], Any]) -> None:
        self._compute = compute

    def compute(self) -> Any:
        """Run the aggregation and return its result.

        A single metric of an ungrouped set, such as `count()`, gives a plain value. `aggregate()`,
        and any metric after `group_by()`, gives an `AggregateObjectsResponse`. As in Foundry,
        numbers come back as floats, and dates and times as ISO 8601 text.
        """
        return self._compute()

    def __bool__(self, *_other: object) -> NoReturn:
        raise InvalidValue("An aggregation has no value until you call .compute() on it.")

    # Comparing or converting an aggregation is always a forgotten .compute(), so these raise too.
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __float__ = __int__ = __bool__

    def __repr__(self) -> str:
        return "<an aggregation: call .compute() for its value>"


class Aggregatable:
    """The aggregation methods that object sets and grouped sets share."""

    def _grouped(self) -> Grouped:
        """Return these objects as a grouped set, which may have no groupings."""
        raise NotImplementedError

    def group_by(self, *groupings: nodes.Grouping) -> Grouped:
        """Return a grouped set, whose metrics are computed separately for each group.

        A grouping comes from a property, as in `Invoice.object_type.due.by_months()`. A second call
        adds further groupings.
        """
        for each in groupings:
            if not isinstance(each, nodes.AnyGrouping):
                raise InvalidValue(
                    f"{brief(each)} is not a grouping. Write T.object_type.name.exact()."
                )
        base = self._grouped()
        return Grouped(base.type, base.where, base.backend, (*base.groupings, *groupings))

    def aggregate(self, metrics: Mapping[str, nodes.Metric]) -> Pending:
        """Return an aggregation of several named metrics. Call `compute()` on it for the result.

        invoices.aggregate({"billed": Invoice.object_type.total.sum()}).compute()
        """
        if not isinstance(metrics, Mapping) or not all(
            isinstance(each, nodes.Metric) for each in metrics.values()
        ):
            raise InvalidValue(
                'aggregate() takes metrics by name: {"total": T.object_type.x.sum()}.'
            )
        return Pending(lambda: self._grouped().run_query(metrics))

    def count(self) -> Pending:
        """Return an aggregation that counts the objects."""
        return self._single_metric("count", nodes.Metric("count", self._grouped().type.name))

    def sum(self, subject: object) -> Pending:
        """Return an aggregation that adds up the numeric property `subject`."""
        return self._measure("sum", subject)

    def avg(self, subject: object) -> Pending:
        """Return an aggregation that averages the numeric property `subject`."""
        return self._measure("avg", subject)

    def min(self, subject: object) -> Pending:
        """Return an aggregation that finds the smallest value of the property `subject`."""
        return self._measure("min", subject)

    def max(self, subject: object) -> Pending:
        """Return an aggregation that finds the largest value of the property `subject`."""
        return self._measure("max", subject)

    def exact_distinct(self, subject: object) -> Pending:
        """Return an aggregation that counts the distinct values of the property `subject`."""
        return self._measure("distinct", subject)

    def approximate_distinct(self, subject: object) -> Pending:
        """Return the same aggregation as `exact_distinct`, because ontofn never estimates."""
        return self.exact_distinct(subject)

    def _measure(self, measure: nodes.Measure, subject: object) -> Pending:
        measured = property_of(self._grouped().type, subject)
        name = "distinctCount" if measure == "distinct" else measure
        return self._single_metric(name, nodes.Metric(measure, measured.owner, measured.name))

    def _single_metric(self, name: str, metric: nodes.Metric) -> Pending:
        """Return an aggregation of one metric, which gives a plain value if there are no groups."""
        response = self.aggregate({name: metric})
        if self._grouped().groupings:
            return response
        return Pending(lambda: response.compute().data[0].metrics[0].value)


@dataclass(frozen=True, repr=False)
class Grouped(Aggregatable):
    """An object set split into groups by `group_by`. Its metrics are computed for each group."""

    type: TypeSchema
    where: Predicate
    backend: Backend
    groupings: tuple[nodes.Grouping, ...] = ()

    def _grouped(self) -> Grouped:
        return self

    def run_query(self, metrics: Mapping[str, nodes.Metric]) -> AggregateObjectsResponse:
        """Run the query for these metrics, and return the result in Foundry's shape."""
        request = nodes.Aggregation(
            self.type.name, self.where, tuple(metrics.values()), self.groupings
        )
        result = self.backend.aggregate(request)
        data = [self._result(row, metrics) for row in result.rows]
        return AggregateObjectsResponse(data, result.excluded or None)

    def _result(self, row: list[Any], metrics: Mapping[str, nodes.Metric]) -> GroupResult:
        """Convert one row, which holds a value for each grouping and then one for each metric."""
        values = iter(row)
        group = {}
        for grouping in self.groupings:
            subject = self.type.properties[grouping.property]
            group[subject.api_name] = _group_value(grouping, subject, next(values))
        results = [
            MetricResult(name, _metric_value(metric, self.type, next(values)))
            for name, metric in metrics.items()
        ]
        return GroupResult(group, results)


def _group_value(grouping: nodes.Grouping, subject: Property, raw: Any) -> Any:
    """Convert the database's value for a group to the value that Foundry would report."""
    match grouping:
        case nodes.Ranges(bounds=bounds):
            start, end = bounds[raw]
            return {"startValue": _in_foundry_form(start), "endValue": _in_foundry_form(end)}
        case nodes.FixedWidth(width=width):
            return int(Decimal(raw)) if isinstance(width, int) else float(raw)
        case nodes.Period():
            start = TIMESTAMP.decode(raw)
            return _in_foundry_form(start.date() if subject.kind.family == "date" else start)
    return None if raw is None else _in_foundry_form(subject.kind.decode(raw))


def _metric_value(metric: nodes.Metric, type_schema: TypeSchema, raw: Any) -> Any:
    """Convert the database's value for a metric. As in Foundry, every number is a float."""
    if raw is not None and metric.property and metric.measure in ("min", "max"):
        kind = type_schema.properties[metric.property].kind
        if not kind.is_number:
            return _in_foundry_form(kind.decode(raw))
    return None if raw is None else float(raw)


def _in_foundry_form(value: object) -> object:
    """Return dates and times as ISO 8601 text, and an enum member as its value."""
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, date):
        return value.isoformat()
    return value.value if isinstance(value, Enum) else value
