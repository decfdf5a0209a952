"""Column types that lose nothing. What they write is the storage format, and is frozen."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import BigInteger, DateTime, Dialect, Float, Integer, Numeric, Text, TypeDecorator
from sqlalchemy.types import TypeEngine

from ontology.media import Media
from ontology.values import to_record

# SQLite's INTEGER has 64 bits, and is the only spelling for which it generates keys.
LONG = BigInteger().with_variant(Integer(), "sqlite")


class ExactDecimal(TypeDecorator[Decimal]):
    """Text on SQLite, whose NUMERIC is a float."""

    impl = Numeric
    cache_ok = True

    def __init__(self, precision: int | None = None, scale: int | None = None) -> None:
        super().__init__(precision, scale)
        self.precision = precision
        self.scale = scale

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        return Text() if dialect.name == "sqlite" else self.impl_instance

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> Decimal | str | None:
        return format(value, "f") if value is not None and dialect.name == "sqlite" else value


class UtcTimestamp(TypeDecorator[datetime]):
    """An instant. A column that keeps no zone holds it in UTC."""

    impl = DateTime
    cache_ok = True

    def __init__(self, timezone: bool = True) -> None:
        super().__init__(timezone)
        self.timezone = timezone

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC).replace(tzinfo=UTC if self.timezone else None)


class MediaColumn(TypeDecorator[Media]):
    """A `File` as JSON text. The bytes are in the blob store."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Media | None, dialect: Dialect) -> str | None:
        return None if value is None else to_record(value)


BY_ANNOTATION: dict[Any, TypeEngine[Any]] = {
    int: LONG,
    datetime: UtcTimestamp(),
    Media: MediaColumn(),
}


def lossless(declared: TypeEngine[Any]) -> TypeEngine[Any]:
    """Our counterpart of a type that the user chose, where that one would lose data."""
    if isinstance(declared, Numeric) and not isinstance(declared, Float):
        return ExactDecimal(declared.precision, declared.scale)
    if isinstance(declared, DateTime):
        return UtcTimestamp(declared.timezone)
    return declared
