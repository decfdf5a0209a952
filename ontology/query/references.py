"""`T.object_type` and its properties, from which users build queries."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partialmethod
from typing import TYPE_CHECKING, Any, NoReturn

from ontology.errors import InvalidValue, UnknownName, brief, no_such, unsupported
from ontology.query import aggregation, predicates
from ontology.query.predicates import HOW_TO_COMBINE, Operator, Predicate, WordMatch
from ontology.query.select import Ordering
from ontology.visible_names import current_names

if TYPE_CHECKING:
    from ontology.schema.model import TypeSchema
    from ontology.schema.properties import Property


class TypeReference:
    """`T.object_type`: one attribute for each property. Printed, it describes the type."""

    def __init__(self, type_schema: TypeSchema) -> None:
        self._type = type_schema

    def __getattr__(self, name: str) -> PropertyReference:
        if name.startswith("_"):
            raise AttributeError(name)
        if name == "derived" and name not in self._type.properties:
            raise unsupported("A derived property")
        return PropertyReference(self._type.property_named(name))

    def __dir__(self) -> list[str]:
        return current_names.get().properties(self._type)

    def __repr__(self) -> str:
        visible = current_names.get()
        hidden = self._type.properties.keys() - visible.properties(self._type)
        return self._type.describe(hidden, visible.view)


class _Filters:
    _property: Property
    _names: tuple[str, str]

    def __eq__(self, value: object) -> Predicate:  # type: ignore[override]
        return self.is_null() if value is None else self._compare("eq", value)

    def __ne__(self, value: object) -> Predicate:  # type: ignore[override]
        return ~(self == value)

    def __lt__(self, value: object) -> Predicate:
        return self._compare("lt", value)

    def __le__(self, value: object) -> Predicate:
        return self._compare("le", value)

    def __gt__(self, value: object) -> Predicate:
        return self._compare("gt", value)

    def __ge__(self, value: object) -> Predicate:
        return self._compare("ge", value)

    def is_null(self) -> Predicate:
        return predicates.IsNull(*self._names)

    def in_(self, values: Iterable[object]) -> Predicate:
        """Equal to one of `values`. With none, nothing matches."""
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise InvalidValue(f"{self._property}.in_ takes a list, not {brief(values)}.")
        return predicates.In(*self._names, tuple(map(self._property.operand, values)))

    is_member_of = in_

    def contains(self, value: object) -> Predicate:
        """The array holds this value."""
        return predicates.Contains(*self._names, self._property.element().operand(value))

    def starts_with(self, prefix: str | Iterable[str]) -> Predicate:
        """Given text, a literal prefix. Given a list, those words, the last of them a prefix."""
        if not isinstance(prefix, str):
            return self._words("prefix", prefix)
        return predicates.StartsWith(*self._names, self._property.text().operand(prefix))

    def contains_any_term(self, terms: Iterable[str], fuzzy: bool = False) -> Predicate:
        return self._words("any", terms, fuzzy)

    def contains_all_terms(self, terms: Iterable[str], fuzzy: bool = False) -> Predicate:
        return self._words("all", terms, fuzzy)

    def contains_all_terms_in_order(
        self, terms: Iterable[str], prefix_last_term: bool = False
    ) -> Predicate:
        return self._words("prefix" if prefix_last_term else "phrase", terms)

    def contains_all_terms_in_order_prefix_last_term(self, terms: Iterable[str]) -> Predicate:
        return self._words("prefix", terms)

    def _compare(self, operator: Operator, value: object) -> Predicate:
        return predicates.Compare(*self._names, operator, self._property.operand(value))

    def _words(self, match: WordMatch, terms: Iterable[str], fuzzy: bool = False) -> Predicate:
        given = [terms] if isinstance(terms, str) or not isinstance(terms, Iterable) else terms
        checked = tuple(map(self._property.text().operand, given))
        return predicates.HasWords(*self._names, match, checked, bool(fuzzy))


class _Aggregations:
    _property: Property
    _names: tuple[str, str]

    def _metric(self, measure: aggregation.Measure) -> aggregation.Metric:
        return aggregation.Metric(measure, *self._names)

    count = partialmethod(_metric, "count")
    sum = partialmethod(_metric, "sum")
    avg = partialmethod(_metric, "avg")
    min = partialmethod(_metric, "min")
    max = partialmethod(_metric, "max")
    exact_distinct = approximate_distinct = partialmethod(_metric, "distinct")

    def exact(
        self, max_group_count: int | None = None, include_null_values: bool = False
    ) -> aggregation.Exact:
        most = 10_000 if max_group_count is None else _positive(max_group_count, int)
        return aggregation.Exact(*self._names, most, bool(include_null_values))

    def ranges(self, ranges: Iterable[Any]) -> aggregation.Ranges:
        bounds = dict.fromkeys(map(self._bounds, ranges))
        in_order = sorted(
            bounds, key=lambda pair: (pair[0] is not None, pair[0], pair[1] is None, pair[1])
        )
        return aggregation.Ranges(*self._names, tuple(in_order))

    def fixed_width(self, width: float) -> aggregation.FixedWidth:
        return aggregation.FixedWidth(*self._names, _positive(width, int, float))

    def _period(self, unit: aggregation.Unit, length: int = 1) -> aggregation.Period:
        return aggregation.Period(*self._names, unit, _positive(length, int))

    by_milliseconds = partialmethod(_period, "milliseconds")
    by_seconds = partialmethod(_period, "seconds")
    by_minutes = partialmethod(_period, "minutes")
    by_hours = partialmethod(_period, "hours")
    by_days = partialmethod(_period, "days")
    by_weeks = by_week = partialmethod(_period, "weeks")
    by_months = by_month = partialmethod(_period, "months")
    by_quarters = by_quarter = partialmethod(_period, "quarters")
    by_years = by_year = partialmethod(_period, "years")

    def _bounds(self, given: object) -> tuple[Any, Any]:
        if isinstance(given, Mapping) and given.keys() <= {"start_value", "end_value"}:
            given = given.get("start_value"), given.get("end_value")
        if not isinstance(given, tuple | list) or len(given) != 2:
            raise InvalidValue(f"A range is a pair (start, end), not {brief(given)}.")
        start, end = (None if each is None else self._property.operand(each) for each in given)
        return start, end


class PropertyReference(_Filters, _Aggregations):
    """`T.object_type.name`, and in Foundry's older spelling `T.name`."""

    def __init__(self, target: Property) -> None:
        self._property = target
        self._names = target.owner, target.name

    def asc(self) -> Ordering:
        return Ordering(*self._names)

    def desc(self) -> Ordering:
        return Ordering(*self._names, descending=True)

    def __get__(self, instance: object, _owner: type) -> PropertyReference | None:
        """An object's own value hides this, unless `properties=` left it out."""
        return self if instance is None else None

    def __bool__(self, *_other: object) -> NoReturn:
        raise InvalidValue(f"{self._property} is a property, not a filter. {HOW_TO_COMBINE}")

    __and__ = __rand__ = __or__ = __ror__ = __invert__ = __bool__

    def __hash__(self) -> int:
        return hash(self._property)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_"):
                raise AttributeError(name)
            methods = [method for method in dir(type(self)) if not method.startswith("_")]
            raise UnknownName(no_such(repr(self), "method", name, methods))

    def __repr__(self) -> str:
        return f"{self._property.owner}.object_type.{self._property.name}"


def property_of(type_schema: TypeSchema, given: object) -> Property:
    """The property that a reference, or a name, stands for."""
    if isinstance(given, str):
        return type_schema.field_named(given)
    if not isinstance(given, PropertyReference) or given._property.owner != type_schema.name:
        raise InvalidValue(
            f"Expected a property of {type_schema.name}, such as {type_schema.name}.object_type."
            f"{type_schema.key.name}, but got {brief(given)}."
        )
    return given._property


def _positive(number: Any, *types: type) -> Any:
    if type(number) not in types or not 0 < number < 2**63:
        raise InvalidValue(f"Expected a positive {types[0].__name__}, but got {brief(number)}.")
    return number
