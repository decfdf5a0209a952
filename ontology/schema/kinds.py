"""The kinds of value that a property can hold: what each accepts, and how it is read back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

import sqlalchemy as sa
from pydantic import AfterValidator, BeforeValidator, Field, Json, TypeAdapter
from sqlalchemy.types import TypeEngine

from ontology.media import File, Media
from ontology.schema.columns import ExactDecimal, MediaColumn, UtcTimestamp

Family = Literal[
    "text",
    "integer",
    "float",
    "decimal",
    "boolean",
    "date",
    "timestamp",
    "uuid",
    "enum",
    "array",
    "struct",
    "media",
]


@dataclass(frozen=True, eq=False)
class Kind:
    family: Family
    label: str
    """Its name, as Python spells it."""
    given: tuple[type, ...]
    """The types that code or JSON may give for it. pydantic alone would take far more."""
    annotation: Any
    """Turns a given value into the one true form."""
    stored: Any
    """Does the same for what a database driver returns."""
    comparable: bool = True
    unbounded: "Kind | None" = None
    """The same kind without its column's limits, which do not bind the values in a filter."""

    @cached_property
    def validate(self) -> Callable[[Any], Any]:
        return TypeAdapter(self.annotation).validator.validate_python

    @property
    def base(self) -> "Kind":
        return self.unbounded or self

    def bounded(self, *limits: object) -> "Kind":
        return replace(self, annotation=Annotated[(self.annotation, *limits)], unbounded=self)


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("text cannot hold the NUL character")
    return text


def _from_iso(value: object) -> object:
    """pydantic would read "2026" as seconds since 1970."""
    return datetime.fromisoformat(value) if isinstance(value, str) else value


def _in_utc(moment: datetime) -> datetime:
    if moment.tzinfo is not None:
        moment = moment.astimezone(UTC)
    return datetime.combine(moment.date(), moment.time(), UTC)


def _plain_notation(number: Decimal) -> Decimal:
    return Decimal(format(number, "f")) if number else number.copy_abs()


def _signed(bits: int) -> object:
    return Field(ge=-(2 ** (bits - 1)), lt=2 ** (bits - 1))


_Utc = Annotated[datetime, AfterValidator(_in_utc)]
# Any constraint makes pydantic refuse half a surrogate pair, which no database stores.
_Text = Annotated[str, Field(min_length=0), AfterValidator(_without_nul)]
_Finite = Annotated[float, Field(allow_inf_nan=False)]
_Exact = Annotated[Decimal, Field(max_digits=1000), AfterValidator(_plain_notation)]

TEXT = Kind("text", "str", (str,), _Text, str)
INTEGER = Kind("integer", "int", (int, float, Decimal), Annotated[int, _signed(64)], int)
FLOAT = Kind("float", "float", (float, int, Decimal), _Finite, float)
DECIMAL = Kind("decimal", "Decimal", (Decimal, int, float, str), _Exact, Decimal)
BOOLEAN = Kind("boolean", "bool", (bool,), bool, bool)
DATE = Kind("date", "date", (date, str), Annotated[date, BeforeValidator(_from_iso)], date)
TIMESTAMP = Kind(
    "timestamp", "datetime", (date, str), Annotated[_Utc, BeforeValidator(_from_iso)], _Utc
)
MEDIA = Kind("media", "Media", (object,), Media, Json[File], comparable=False)

SUPPORTED = "str, int, float, Decimal, bool, date, datetime or Media"


def _text(column: sa.String) -> Kind:
    def fitting(text: str) -> str:
        if column.length and len(text) > column.length:
            raise ValueError(f"it can have at most {column.length} characters")
        return text

    return TEXT.bounded(AfterValidator(fitting)) if column.length else TEXT


def _decimal(column: ExactDecimal) -> Kind:
    if column.precision is None:
        return DECIMAL
    places = column.scale or 0
    return DECIMAL.bounded(
        Field(max_digits=column.precision, decimal_places=places),
        AfterValidator(lambda number: Decimal(format(number, f".{places}f"))),
    )


# A subclass comes before its base.
_BY_COLUMN_TYPE: dict[type, Callable[[Any], Kind | None]] = {
    MediaColumn: lambda _: MEDIA,
    ExactDecimal: _decimal,
    UtcTimestamp: lambda _: TIMESTAMP,
    sa.Enum: lambda _: None,
    sa.String: _text,
    sa.BigInteger: lambda _: INTEGER,
    sa.SmallInteger: lambda _: INTEGER.bounded(_signed(16)),
    sa.Integer: lambda _: INTEGER.bounded(_signed(32)),
    sa.Float: lambda _: FLOAT,
    sa.Boolean: lambda _: BOOLEAN,
    sa.Date: lambda _: DATE,
}


def kind_of(column_type: TypeEngine[Any]) -> Kind | None:
    """The kind that a column holds, or None if it is not one of ours."""
    for family, build in _BY_COLUMN_TYPE.items():
        if isinstance(column_type, family):
            return build(column_type)
    return None
