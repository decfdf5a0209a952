"""SQLAlchemy column types that store values without loss on both SQLite and PostgreSQL.

What these types write is part of the storage format, and must not change.
"""

import enum
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Enum,
    Integer,
    Numeric,
    String,
    Text,
    TypeDecorator,
)
from sqlalchemy.types import TypeEngine

from ontology.media import Attachment, Media
from ontology.values import to_record, to_wire

# SQLite's INTEGER has 64 bits, and is the only spelling for which it generates keys.
LONG = BigInteger().with_variant(Integer(), "sqlite")


class ExactDecimal(TypeDecorator[Decimal]):
    """A decimal column. On SQLite it is stored as text, because NUMERIC is a float there."""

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
    """A timestamp column that converts values to UTC, even if it does not store the zone."""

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
    """A column that holds a `File` as JSON text. The file's content is in the blob store."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Media | None, dialect: Dialect) -> str | None:
        return None if value is None else to_record(value)


class AttachmentColumn(MediaColumn):
    """A media column whose values are read as `Attachment`."""

    cache_ok = True


class JsonColumn(TypeDecorator[Any]):
    """A column that holds an array or a struct as JSON.

    `annotation` is the Python type of its values. `declared` is the JSON column type that the user
    chose, if any.
    """

    impl = Text
    cache_ok = True

    def __init__(self, annotation: Any = Any, declared: TypeEngine[Any] | None = None) -> None:
        super().__init__()
        self.annotation = annotation
        self.declared = declared

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        if self.declared or dialect.name == "sqlite":
            return self.declared or Text()
        from sqlalchemy.dialects.postgresql import JSONB  # Slow to import.

        return JSONB()

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], str | None]:
        return lambda value: None if value is None else to_wire(value).decode()


# ontofn sorts text by code point. With the "C" collation, PostgreSQL can use an index for that.
_TEXT = String().with_variant(String(collation="C"), "postgresql")
# An enum is stored as plain text, so that adding a member needs no migration.
_CHOICE = Enum(enum.Enum, native_enum=False, length=None)

BY_ANNOTATION: dict[Any, TypeEngine[Any]] = {
    str: _TEXT,
    int: LONG,
    datetime: UtcTimestamp(),
    enum.Enum: _CHOICE,
    Literal: _CHOICE,
    Media: MediaColumn(),
    Attachment: AttachmentColumn(),
}


def lossless(declared: TypeEngine[Any], annotation: Any = Any) -> TypeEngine[Any]:
    """Return the column type to use for a declared one: ours if the declared one loses data."""
    if isinstance(declared, Numeric):
        return ExactDecimal(declared.precision, declared.scale)
    if isinstance(declared, DateTime):
        return UtcTimestamp(declared.timezone)
    if isinstance(declared, JSON):
        return JsonColumn(annotation, declared)
    if isinstance(declared, ARRAY):
        return ARRAY(lossless(declared.item_type))
    return declared
