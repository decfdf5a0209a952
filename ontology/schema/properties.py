"""`Property`, which describes one property of an object type and checks values for it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Column

from ontology.errors import InvalidValue, brief
from ontology.schema.kinds import FLOAT, INTEGER, TEXT, Kind
from ontology.schema.names import camel_case
from ontology.values import NewKey, as_text, read_boolean


@dataclass(frozen=True, eq=False)
class Property:
    """One property of the object type named `owner`."""

    owner: str
    name: str
    kind: Kind
    column: Column[Any]

    @cached_property
    def api_name(self) -> str:
        """The property's name in camelCase, as Foundry's API spells it."""
        return camel_case(self.name)

    @property
    def nullable(self) -> bool:
        # Where a grant hides the property, `column` is a SQL expression, which has no `nullable`.
        return bool(getattr(self.column, "nullable", True))

    @property
    def has_default(self) -> bool:
        return self.column.default is not None or self.column.server_default is not None

    def accept(self, value: object) -> Any:
        """Check a value to be assigned, and return the form to store, or raise `InvalidValue`.

        A primary or foreign key also accepts the placeholder for a key that is yet to be generated.
        """
        if value is None:
            if not self.nullable:
                raise InvalidValue(f"{self} is required, so it cannot be None. Give it a value.")
            return None
        if type(value) in (NewKey, dict) and (self.column.primary_key or self.column.foreign_keys):
            match value:
                case NewKey(token) | {"new_key": str(token)}:
                    return NewKey(token)
        return self._checked(value, self.kind)

    def operand(self, value: object) -> Any:
        """Check a value that a filter compares this property with, and return its canonical form.

        The column's limits do not apply, and an integer may be compared with a fraction.
        """
        kind = self._operand_kind
        if value is None:
            raise InvalidValue(f"{self} cannot be compared with None. Use .is_null().")
        is_fraction = kind is INTEGER and isinstance(value, (float, Decimal)) and value % 1 != 0
        return self._checked(value, FLOAT if is_fraction else kind)

    def parse_text(self, text: str) -> Any:
        """Parse text from a URL, a form or a command line as a value to compare this with."""
        if self.kind.family == "boolean":
            with suppress(ValueError):
                return read_boolean(text)
        if self.kind.family in ("integer", "float"):
            with suppress(ValueError):
                return self.operand(from_json(text, allow_inf_nan=False))
        choices = (each for each in self.kind.choices if as_text(each) == text)
        return self.operand(next(choices, text))

    @cached_property
    def _operand_kind(self) -> Kind:
        return self.check_comparable().kind.base

    def check_comparable(self) -> "Property":
        """Return this property.

        Raise `InvalidValue` if it cannot be compared, sorted or grouped.
        """
        if not self.kind.comparable:
            advice = ".contains(value)" if self.kind.family == "array" else ".is_null()"
            raise InvalidValue(
                f"{self} is {self.kind.label}, which cannot be compared, sorted or grouped by. "
                f"It can be tested with {advice}."
            )
        return self

    def element(self) -> "Property":
        """Return a property that stands for one element of this array, or raise `InvalidValue`."""
        if self.kind.element is None:
            raise InvalidValue(
                f"{self} is {self.kind.label}, but contains() tests an array. For text, use "
                "contains_any_term([...]), contains_all_terms([...]) or starts_with(...)."
            )
        return replace(self, kind=self.kind.element)

    def text(self) -> "Property":
        """Return this property, or its element if it is an array, for use in a text search.

        Raise `InvalidValue` if that does not hold text.
        """
        subject = self.element() if self.kind.element else self
        if subject.kind.family == "media":
            raise InvalidValue(
                f"{self} is {self.kind.label}, which can be searched only for words. Use "
                "contains_any_term([...]), contains_all_terms([...]) or "
                "contains_all_terms_in_order([...])."
            )
        if subject.kind.family != "text":
            raise InvalidValue(f"{self} is {self.kind.label}, but this filter searches text.")
        return subject

    def search_terms(self, terms: Iterable[object]) -> tuple[str, ...]:
        """Check the terms of a word search, which takes a text, an array of texts or a file."""
        subject = replace(self, kind=TEXT) if self.kind.family == "media" else self.text()
        return tuple(map(subject.operand, terms))

    def _checked(self, value: object, kind: Kind) -> Any:
        try:
            return kind.check(value)
        except ValueError as error:
            advice = str(error)
            raise InvalidValue(
                f"{self} is {self.kind.label}, and cannot take {type(value).__name__} "
                f"{brief(value)}. {advice[:1].upper()}{advice[1:]}."
            ) from None

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}"
