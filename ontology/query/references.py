"""`T.object_type` and its properties, from which users build queries."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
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
    """`T.object_type`, which has an attribute for each property. Print it to describe the type."""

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
    """The methods of a property that make filters."""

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
        """Return a filter for the objects that have no value for this property."""
        return predicates.IsNull(*self._names)

    def in_(self, values: Iterable[object]) -> Predicate:
        """Return a filter for the objects whose value is one of `values`, which may be empty."""
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise InvalidValue(f"{self._property}.in_ takes a list, not {brief(values)}.")
        return predicates.In(*self._names, tuple(map(self._property.operand, values)))

    is_member_of = in_

    def contains(self, value: object) -> Predicate:
        """Return a filter for the objects whose array holds this value."""
        return predicates.Contains(*self._names, self._property.element().operand(value))

    def starts_with(self, prefix: str | Iterable[str]) -> Predicate:
        """Return a filter for the objects whose text starts with `prefix`, in that case.

        Given a list of words instead, it matches those words in order and in any case, of which the
        last may be incomplete.
        """
        if not isinstance(prefix, str):
            return self._words("prefix", prefix)
        return predicates.StartsWith(*self._names, self._property.text().operand(prefix))

    def contains_any_term(self, terms: Iterable[str], fuzzy: bool = False) -> Predicate:
        """Return a filter for a text or a file with any of these whole words, in any case.

        With `fuzzy`, a word of three letters or more may have one wrong letter.
        """
        return self._words("any", terms, fuzzy)

    def contains_all_terms(self, terms: Iterable[str], fuzzy: bool = False) -> Predicate:
        """Return a filter for a text or a file with all these whole words, in any order and case.

        With `fuzzy`, a word of three letters or more may have one wrong letter.
        """
        return self._words("all", terms, fuzzy)

    def contains_all_terms_in_order(
        self, terms: Iterable[str], prefix_last_term: bool = False
    ) -> Predicate:
        """Return a filter for a text or a file with these words as a phrase, in any case.

        With `prefix_last_term`, the last word may be incomplete.
        """
        return self._words("prefix" if prefix_last_term else "phrase", terms)

    def contains_all_terms_in_order_prefix_last_term(self, terms: Iterable[str]) -> Predicate:
        """Return a filter for a text or a file with this phrase, whose last word may be partial."""
        return self._words("prefix", terms)

    def _compare(self, operator: Operator, value: object) -> Predicate:
        return predicates.Compare(*self._names, operator, self._property.operand(value))

    def _words(self, match: WordMatch, terms: Iterable[str], fuzzy: bool = False) -> Predicate:
        if isinstance(terms, str) or not isinstance(terms, Iterable):
            terms = [terms]
        checked = self._property.search_terms(terms)
        return predicates.HasWords(*self._names, match, checked, bool(fuzzy))


class _Aggregations:
    """The methods of a property that make metrics and groupings."""

    _property: Property
    _names: tuple[str, str]

    def count(self) -> aggregation.Metric:
        """Return the metric for how many objects have a value for this property."""
        return aggregation.Metric("count", *self._names)

    def sum(self) -> aggregation.Metric:
        """Return the metric for the sum of the values."""
        return aggregation.Metric("sum", *self._names)

    def avg(self) -> aggregation.Metric:
        """Return the metric for the mean of the values."""
        return aggregation.Metric("avg", *self._names)

    def min(self) -> aggregation.Metric:
        """Return the metric for the least value."""
        return aggregation.Metric("min", *self._names)

    def max(self) -> aggregation.Metric:
        """Return the metric for the greatest value."""
        return aggregation.Metric("max", *self._names)

    def exact_distinct(self) -> aggregation.Metric:
        """Return the metric for how many different values there are."""
        return aggregation.Metric("distinct", *self._names)

    approximate_distinct = exact_distinct

    def exact(
        self, max_group_count: int | None = None, include_null_values: bool = False
    ) -> aggregation.Exact:
        """Return the grouping with a group for each value.

        Past `max_group_count` groups, by default 10,000, the largest are kept. Objects with no
        value are left out, unless `include_null_values` is set.
        """
        most = 10_000 if max_group_count is None else _positive(max_group_count, int)
        return aggregation.Exact(*self._names, most, bool(include_null_values))

    def ranges(self, ranges: Iterable[Any]) -> aggregation.Ranges:
        """Return the grouping with a group for each range, given as `(start, end)`.

        A range includes its start and excludes its end. None leaves that side open.
        """
        bounds = dict.fromkeys(map(self._bounds, ranges))
        in_order = sorted(
            bounds, key=lambda pair: (pair[0] is not None, pair[0], pair[1] is None, pair[1])
        )
        return aggregation.Ranges(*self._names, tuple(in_order))

    def fixed_width(self, width: float) -> aggregation.FixedWidth:
        """Return the grouping of a number into intervals of this width."""
        return aggregation.FixedWidth(*self._names, _positive(width, int, float))

    def _period(self, unit: aggregation.Unit, length: int) -> aggregation.Period:
        return aggregation.Period(*self._names, unit, _positive(length, int))

    def by_milliseconds(self, length: int = 1) -> aggregation.Period:
        """Return the grouping into periods of `length` milliseconds, counted from 1970 in UTC."""
        return self._period("milliseconds", length)

    def by_seconds(self, length: int = 1) -> aggregation.Period:
        """Return the grouping into periods of `length` seconds, counted from 1970 in UTC."""
        return self._period("seconds", length)

    def by_minutes(self, length: int = 1) -> aggregation.Period:
        """Return the grouping into periods of `length` minutes, counted from 1970 in UTC."""
        return self._period("minutes", length)

    def by_hours(self, length: int = 1) -> aggregation.Period:
        """Return the grouping into periods of `length` hours, counted from 1970 in UTC."""
        return self._period("hours", length)

    def by_days(self, length: int = 1) -> aggregation.Period:
        """Return the grouping into periods of `length` days, counted from 1970 in UTC."""
        return self._period("days", length)

    def by_weeks(self, length: int = 1) -> aggregation.Period:
        """Return the grouping into weeks, which start on Monday in UTC. `length` must be 1."""
        return self._period("weeks", length)

    def by_months(self, length: int = 1) -> aggregation.Period:
        """Return the grouping into calendar months, in UTC. `length` must be 1."""
        return self._period("months", length)

    def by_quarters(self, length: int = 1) -> aggregation.Period:
        """Return the grouping into calendar quarters, in UTC. `length` must be 1."""
        return self._period("quarters", length)

    def by_years(self, length: int = 1) -> aggregation.Period:
        """Return the grouping into calendar years, in UTC. `length` must be 1."""
        return self._period("years", length)

    by_week = by_weeks
    by_month = by_months
    by_quarter = by_quarters
    by_year = by_years

    def _bounds(self, given: object) -> tuple[Any, Any]:
        """Return the checked start and end of a range, given as a pair or in Foundry's form."""
        if isinstance(given, Mapping) and given.keys() <= {"start_value", "end_value"}:
            given = given.get("start_value"), given.get("end_value")
        if not isinstance(given, tuple | list) or len(given) != 2:
            raise InvalidValue(f"A range is a pair (start, end), not {brief(given)}.")
        start, end = (None if each is None else self._property.operand(each) for each in given)
        return start, end


class PropertyReference(_Filters, _Aggregations):
    """A property, from which to build filters, orders, metrics and groupings.

    It is written `T.object_type.name`, or in Foundry's older spelling `T.name`.
    """

    def __init__(self, target: Property) -> None:
        self._property = target
        self._names = target.owner, target.name

    def asc(self) -> Ordering:
        """Return the order by this property, least first. Nulls come last."""
        return Ordering(*self._names)

    def desc(self) -> Ordering:
        """Return the order by this property, greatest first. Nulls come last."""
        return Ordering(*self._names, descending=True)

    def __get__(self, instance: object, _owner: type) -> PropertyReference | None:
        """Return this reference on the class, and None on an object.

        An object's own value comes first, so this is reached only for a property that `properties=`
        left out.
        """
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
    """Return the property of this type that a reference, or a name, stands for."""
    if isinstance(given, str):
        return type_schema.field_named(given)
    if not isinstance(given, PropertyReference) or given._property.owner != type_schema.name:
        raise InvalidValue(
            f"Expected a property of {type_schema.name}, such as {type_schema.name}.object_type."
            f"{type_schema.key.name}, but got {brief(given)}."
        )
    return given._property


def _positive(number: Any, *types: type) -> Any:
    """Return the number if it is positive and of one of these types, or raise `InvalidValue`."""
    if type(number) not in types or not 0 < number < 2**63:
        raise InvalidValue(f"Expected a positive {types[0].__name__}, but got {brief(number)}.")
    return number
