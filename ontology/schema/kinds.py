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
from ontology.values import native, validation_problems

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
    """A kind of property value, such as text or a list of dates, with its validation rules."""

    family: Family
    label: str
    """The kind's name in messages and documentation, spelled as a Python type."""
    given: tuple[type, ...]
    """The Python types that are accepted as input. pydantic alone would coerce many more."""
    annotation: Any
    """The pydantic annotation that validates an input and converts it to its canonical form."""
    stored: Any
    """The pydantic annotation that converts a database driver's value to its canonical form."""
    unbounded: "Kind | None" = None
    """The same kind without its column's limits, which do not apply to a filter's values."""
    element: "Kind | None" = None
    """For an array, the kind of its elements."""
    classes: tuple[type, ...] = ()
    """The user's own enum and struct classes that occur in its values."""
    choices: tuple[Any, ...] = ()
    """For an enum or a `Literal`, the allowed values."""

    def check(self, value: object) -> Any:
        """Validate a value and return its canonical form.

        Raise `ValueError` with a phrase that says how to correct the value.
        """
        if type(value) not in self.given:
            value = native(value)
            _refuse_missing(value)
            is_bool_for_number = type(value) is bool and int in self.given
            if not isinstance(value, self.given) or is_bool_for_number:
                raise ValueError(f"convert it to {self.label} first")
        try:
            return self._validate(value)
        except ValidationError as error:
            _refuse_missing(value)
            place, reason = validation_problems(error)[0]
            raise ValueError(f"at {place}: {reason}" if place else reason) from None
        except ArithmeticError:
            raise ValueError("it is out of range") from None

    @cached_property
    def decode(self) -> Callable[[Any], Any]:
        """A function that converts a database driver's value to its canonical form."""
        return TypeAdapter(self.stored).validator.validate_python

    @cached_property
    def _validate(self) -> Callable[[Any], Any]:
        return TypeAdapter(self.annotation).validator.validate_python

    @property
    def comparable(self) -> bool:
        """Whether values of this kind can be compared, sorted and grouped by."""
        return self.family not in ("array", "struct", "media")

    @property
    def is_number(self) -> bool:
        return self.family in ("integer", "float", "decimal")

    @property
    def plain(self) -> Any:
        """The annotation to use for a key of this kind in a parameter's schema."""
        return Any if self.family == "enum" else self.stored

    @property
    def base(self) -> "Kind":
        """This kind without its column's limits."""
        return self.unbounded or self

    def bounded(self, *limits: object) -> "Kind":
        """Return this kind with further pydantic constraints, such as a column's maximum length."""
        return replace(self, annotation=Annotated[(self.annotation, *limits)], unbounded=self)


def _refuse_missing(value: object) -> None:
    """Raise `ValueError` for NaN, `pandas.NA` and `pandas.NaT`, which should be None."""
    is_nan = isinstance(value, float) and value != value
    if is_nan or type(value).__name__ in {"NAType", "NaTType"}:
        raise ValueError("for a missing value, use None") from None


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("text cannot hold the NUL character")
    return text


def _from_iso(value: object) -> object:
    """Parse text as ISO 8601. Left to itself, pydantic would read "2026" as a Unix time."""
    return datetime.fromisoformat(value) if isinstance(value, str) else value


def _in_utc(moment: datetime) -> datetime:
    """Return a plain `datetime` in UTC. One without a time zone is taken to be in UTC already."""
    if moment.tzinfo is not None:
        moment = moment.astimezone(UTC)
    return datetime.combine(moment.date(), moment.time(), UTC)


def _plain_notation(number: Decimal) -> Decimal:
    """Return a decimal without an exponent, and a negative zero without its sign."""
    return Decimal(format(number, "f")) if number else number.copy_abs()


def signed(bits: int) -> object:
    """Return the pydantic constraint for the range of a signed integer of this many bits."""
    return Field(ge=-(2 ** (bits - 1)), lt=2 ** (bits - 1))


_Utc = Annotated[datetime, AfterValidator(_in_utc)]
# No database stores a lone surrogate. pydantic refuses one only in a str that has a constraint,
# which is the reason for `min_length=0`.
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
