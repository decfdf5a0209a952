"""One property of an object type, and the checks on values given for it."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Column

from ontology.errors import InvalidValue, brief
from ontology.schema.kinds import FLOAT, INTEGER, Kind
from ontology.schema.names import camel_case
from ontology.values import faults, native


@dataclass(frozen=True, eq=False)
class Property:
    owner: str
    name: str
    kind: Kind
    column: Column[Any]

    @cached_property
    def api_name(self) -> str:
        return camel_case(self.name)

    @property
    def nullable(self) -> bool:
        return bool(self.column.nullable)

    @property
    def has_default(self) -> bool:
        return self.column.default is not None or self.column.server_default is not None

    def accept(self, value: object) -> Any:
        """The value to store for one that code or JSON gave."""
        if value is not None:
            return self._checked(value, self.kind)
        if not self.nullable:
            raise InvalidValue(f"{self} is required, so it cannot be None. Give it a value.")
        return None

    def operand(self, value: object) -> Any:
        """The value to compare this property with."""
        if not self.kind.comparable:
            raise InvalidValue(f"{self} is {self.kind.label}, which cannot be compared or sorted.")
        if value is None:
            raise InvalidValue(f"{self} cannot be compared with None. Use .is_null().")
        kind = self.kind.base
        is_fraction = kind is INTEGER and isinstance(value, float | Decimal) and value % 1 != 0
        return self._checked(value, FLOAT if is_fraction else kind)

    def _checked(self, value: object, kind: Kind) -> Any:
        value = native(value)
        if type(value).__name__ in {"NAType", "NaTType"} or (
            isinstance(value, float) and value != value
        ):
            raise self._misfit(value, "For a missing value, use None")
        if not isinstance(value, kind.given) or (type(value) is bool and int in kind.given):
            raise self._misfit(value, f"Convert it to {kind.label} first")
        try:
            return kind.validate(value)
        except ValidationError as error:
            place, reason = faults(error)[0]
            raise self._misfit(value, f"At {place}: {reason}" if place else reason) from None
        except ArithmeticError:
            raise self._misfit(value, "It is out of range") from None

    def _misfit(self, value: object, advice: str) -> InvalidValue:
        return InvalidValue(
            f"{self} is {self.kind.label}, and cannot take {type(value).__name__} {brief(value)}. "
            f"{advice[:1].upper()}{advice[1:]}."
        )

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}"
