"""The kinds of value that a property can hold: what each accepts, and how it is read back."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, Json, TypeAdapter, ValidationError

from ontology.media import Attachment, File, Media
from ontology.values import faults, native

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
    unbounded: "Kind | None" = None
    """The same kind without its column's limits, which do not bind the values in a filter."""
    element: "Kind | None" = None
    classes: tuple[type, ...] = ()
    """The user's own classes that its values are made of."""
    choices: tuple[Any, ...] = ()

    def check(self, value: object) -> Any:
        """The true form of a given value. Raises ValueError, with the mend."""
        if type(value) not in self.given:
            value = native(value)
            _refuse_missing(value)
            if not isinstance(value, self.given) or (type(value) is bool and int in self.given):
                raise ValueError(f"convert it to {self.label} first")
        try:
            return self._validate(value)
        except ValidationError as error:
            _refuse_missing(value)
            place, reason = faults(error)[0]
            raise ValueError(f"at {place}: {reason}" if place else reason) from None
        except ArithmeticError:
            raise ValueError("it is out of range") from None

    @cached_property
    def decode(self) -> Callable[[Any], Any]:
        return TypeAdapter(self.stored).validator.validate_python

    @cached_property
    def _validate(self) -> Callable[[Any], Any]:
        return TypeAdapter(self.annotation).validator.validate_python

    @property
    def comparable(self) -> bool:
        return self.family not in ("array", "struct", "media")

    @property
    def is_number(self) -> bool:
        return self.family in ("integer", "float", "decimal")

    @property
    def plain(self) -> Any:
        """The annotation for it in a parameter's schema."""
        return Any if self.family == "enum" else self.stored

    @property
    def base(self) -> "Kind":
        return self.unbounded or self

    def bounded(self, *limits: object) -> "Kind":
        return replace(self, annotation=Annotated[(self.annotation, *limits)], unbounded=self)


def _refuse_missing(value: object) -> None:
    is_nan = isinstance(value, float) and value != value
    if is_nan or type(value).__name__ in {"NAType", "NaTType"}:
        raise ValueError("for a missing value, use None") from None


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


def signed(bits: int) -> object:
    return Field(ge=-(2 ** (bits - 1)), lt=2 ** (bits - 1))


_Utc = Annotated[datetime, AfterValidator(_in_utc)]
# Any constraint makes pydantic refuse half a surrogate pair, which no database stores.
_Text = Annotated[str, Field(min_length=0), AfterValidator(_without_nul)]
_Finite = Annotated[float, Field(allow_inf_nan=False)]
_Exact = Annotated[Decimal, Field(max_digits=1000), AfterValidator(_plain_notation)]

TEXT = Kind("text", "str", (str,), _Text, str)
INTEGER = Kind("integer", "int", (int, float, Decimal), Annotated[int, signed(64)], int)
FLOAT = Kind("float", "float", (float, int, Decimal), _Finite, float)
DECIMAL = Kind("decimal", "Decimal", (Decimal, int, float, str), _Exact, Decimal)
BOOLEAN = Kind("boolean", "bool", (bool,), bool, bool)
DATE = Kind("date", "date", (date, str), Annotated[date, BeforeValidator(_from_iso)], date)
TIMESTAMP = Kind(
    "timestamp", "datetime", (date, str), Annotated[_Utc, BeforeValidator(_from_iso)], _Utc
)
MEDIA = Kind("media", "Media", (object,), Media, Json[File])

ATTACHMENT = replace(MEDIA, label="Attachment", annotation=Attachment)
UUID = Kind("uuid", "UUID", (uuid.UUID, str), uuid.UUID, uuid.UUID)

SCALARS: dict[Any, Kind] = {
    str: TEXT,
    int: INTEGER,
    float: FLOAT,
    Decimal: DECIMAL,
    bool: BOOLEAN,
    date: DATE,
    datetime: TIMESTAMP,
    uuid.UUID: UUID,
}
SUPPORTED = (
    "str, int, float, Decimal, bool, date, datetime, UUID, an enum, a list, a dataclass, Media or "
    "Attachment"
)
