"""`T.object_type` and its properties, from which users build queries."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn

from ontology.errors import InvalidValue, UnknownName, brief, no_such
from ontology.query.predicates import HOW_TO_COMBINE, Compare, In, IsNull, Operator, Predicate

if TYPE_CHECKING:
    from ontology.schema.model import TypeSchema
    from ontology.schema.properties import Property


class TypeReference:
    """`T.object_type`: one attribute for each property. Printed, it describes the type."""

    def __init__(self, described: TypeSchema) -> None:
        self._type = described

    def __getattr__(self, name: str) -> PropertyReference:
        if name.startswith("_"):
            raise AttributeError(name)
        return PropertyReference(self._type.property_named(name))

    def __dir__(self) -> list[str]:
        return list(self._type.properties)

    def __repr__(self) -> str:
        return self._type.describe()


class PropertyReference:
    """`T.object_type.name`."""

    def __init__(self, target: Property) -> None:
        self._property = target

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
        return IsNull(self._property.owner, self._property.name)

    def in_(self, values: Iterable[object]) -> Predicate:
        """Equal to one of `values`. With none, nothing matches."""
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise InvalidValue(f"{self._property}.in_ takes a list, not {brief(values)}.")
        operands = tuple(map(self._property.operand, values))
        return In(self._property.owner, self._property.name, operands)

    def _compare(self, operator: Operator, value: object) -> Predicate:
        operand = self._property.operand(value)
        return Compare(self._property.owner, self._property.name, operator, operand)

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
