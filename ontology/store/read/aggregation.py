"""Computes aggregations in SQL."""

from dataclasses import dataclass
from typing import Any, assert_never

import sqlalchemy as sa

from ontology.errors import InvalidValue, LimitExceeded
from ontology.query import aggregation as nodes
from ontology.query.predicates import EVERYTHING, Compare, IsNull, Predicate
from ontology.schema.model import TypeSchema
from ontology.schema.properties import Property
from ontology.store.db.dialect import Clause, Dialect, Expression, raw
from ontology.store.read.compiler import Compiler, Statement

_MOST_GROUPS = 200_000
_MOST_RANGES = 500


@dataclass(frozen=True)
class _Group:
    """One grouping in SQL: the value to group by, the objects it includes, and its most groups."""

    value: Expression
    includes: Clause
    most: int = _MOST_GROUPS


@dataclass(frozen=True)
class Aggregator:
    """Runs the aggregations of one type on one connection, within the user's grants."""

    type_schema: TypeSchema
    compiler: Compiler
    dialect: Dialect
    connection: sa.Connection

    def aggregate(self, request: nodes.Aggregation) -> nodes.AggregationResult:
        """Return each group's metrics. If there are too many groups, keep the largest."""
        if len({each.property for each in request.groupings}) < len(request.groupings):
            raise InvalidValue("A property can be grouped by only once.")
        groups = [self._group(each) for each in request.groupings]
        where = [self.compiler.matching(request.where, self.type_schema)]
        where += [group.includes for group in groups]
        metrics = [self._metric(each) for each in request.metrics]
        fewest = min((group.most for group in groups), default=1)
        rows = self._rows(groups, metrics, where, fewest)
        excluded = 0
        if len(rows) > fewest:
            largest = [self._among_largest(g, where) for g in groups if g.most < _MOST_GROUPS]
            rows = self._rows(groups, metrics, [*where, *largest], _MOST_GROUPS)
            everything = self.connection.scalar(self._select([sa.func.count()], where)) or 0
            excluded = everything - sum(row[-1] for row in rows)
        if len(rows) > _MOST_GROUPS:
            raise LimitExceeded(
                f"There are over {_MOST_GROUPS:,} groups. Filter, or group more coarsely."
            )
        return nodes.AggregationResult([row[:-1] for row in rows], excluded)

    def _rows(
        self, groups: list[_Group], metrics: list[Expression], where: list[Clause], most: int
    ) -> list[list[Any]]:
        """Return a row for each group: its values, its metrics, and last its count of objects.

        There is one row more than `most` if there are too many groups.
        """
        labels = [raw(group.value).label(f"ontofn_{n}") for n, group in enumerate(groups)]
        statement = self._select([*labels, *map(raw, metrics), sa.func.count()], where)
        statement = statement.group_by(*labels).order_by(*(each.nulls_last() for each in labels))
        return list(map(list, self.connection.execute(statement.limit(most + 1))))

    def _select(self, columns: list[Expression], where: list[Clause]) -> Statement:
        return sa.select(*columns).select_from(self.type_schema.table).where(*where)

    def _among_largest(self, group: _Group, where: list[Clause]) -> Clause:
        """Return the condition that an object is in one of the largest groups, or has no value."""
        value = raw(group.value)
        ranked = self._select([value], [*where, value.is_not(None)]).group_by(value)
        ranked = ranked.order_by(sa.func.count().desc(), value).limit(group.most)
        return value.in_(ranked.correlate(None)) | value.is_(None)

    def _group(self, grouping: nodes.Grouping) -> _Group:
        subject = self.compiler.subject(grouping, self.type_schema).check_comparable()
        has_value = self.compiler.condition(~IsNull(subject.owner, subject.name), self.type_schema)
        match grouping:
            case nodes.Exact(most=most, with_nulls=with_nulls):
                includes = sa.true() if with_nulls else has_value
                return _Group(self.dialect.sortable(subject), includes, min(most, _MOST_GROUPS))
            case nodes.Ranges():
                return self._ranges(grouping, subject)
            case nodes.FixedWidth(width=width):
                return _Group(self.dialect.rounded_down(_number(subject), width), has_value)
            case nodes.Period():
                _check_period(grouping, subject)
                return _Group(self.dialect.period_start(subject, grouping), has_value)
            case _:
                assert_never(grouping)

    def _ranges(self, grouping: nodes.Ranges, subject: Property) -> _Group:
        """Group by ranges. Each object is joined with each range, since ranges may overlap."""
        if not 0 < len(grouping.bounds) <= _MOST_RANGES:
            raise InvalidValue(f"ranges() takes from 1 to {_MOST_RANGES} ranges.")
        index = self.dialect.counting_to(len(grouping.bounds))
        cases = []
        for position, (start, end) in enumerate(grouping.bounds):
            where = subject.owner, subject.name
            inside: Predicate = ~IsNull(*where)
            inside &= EVERYTHING if start is None else Compare(*where, "ge", start)
            inside &= EVERYTHING if end is None else Compare(*where, "lt", end)
            cases.append(
                (raw(index) == position) & self.compiler.condition(inside, self.type_schema)
            )
        return _Group(index, sa.or_(*cases))

    def _metric(self, metric: nodes.Metric) -> Expression:
        if metric.property is None:
            return sa.func.count()
        subject = self.compiler.subject(metric, self.type_schema)
        count = sa.func.count(subject.column)
        match metric.measure:
            case "count":
                return count
            case "distinct":
                return sa.func.count(self.dialect.equatable(subject.check_comparable()).distinct())
            case "sum":
                return self.dialect.total(_number(subject))
            case "percentile":
                return self.dialect.percentile(_number(subject), metric.fraction)
            case "avg":
                total = sa.Grouping(raw(self.dialect.total(_number(subject))))
                return total.op("/")(sa.func.nullif(count, 0))
            case "min" | "max":
                if subject.kind.family in ("boolean", "uuid"):
                    raise InvalidValue(
                        f"{subject} is {subject.kind.label}, which has no {metric.measure}."
                    )
                extreme = sa.func.min if metric.measure == "min" else sa.func.max
                return extreme(self.dialect.sortable(subject.check_comparable()))


def _number(subject: Property) -> Property:
    """Return the property, or raise `InvalidValue` if it is not a number."""
    if not subject.kind.is_number:
        raise InvalidValue(f"{subject} is {subject.kind.label}, and this needs a number.")
    return subject


def _check_period(period: nodes.Period, subject: Property) -> None:
    if subject.kind.family not in ("date", "timestamp"):
        raise InvalidValue(f"{subject} is {subject.kind.label}, and periods need a date or a time.")
    if subject.kind.family == "date" and nodes.SECONDS_IN.get(period.unit, 86400) < 86400:
        raise InvalidValue(f"{subject} is a date, so its shortest period is a day.")
    if period.unit not in nodes.SECONDS_IN and period.length != 1:
        raise InvalidValue(
            f"Periods of {period.unit} must have a length of 1. For longer ones, use by_days(n)."
        )
