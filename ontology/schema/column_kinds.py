"""Maps a SQLAlchemy column type to the `Kind` of value that it holds."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any
from uuid import UUID

import sqlalchemy as sa
from pydantic import AfterValidator, Field
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.types import TypeEngine

from ontology.schema import columns, kinds
from ontology.schema.kinds import Kind
from ontology.schema.structures import array_of, choice_of, kind_for


def kind_of(column_type: TypeEngine[Any]) -> Kind | None:
    """Return the kind of value that a column type holds, or None if ontofn cannot store it.

    The column type must first have been through `columns.lossless`.
    """
    for family, build in _BY_COLUMN_TYPE.items():
        if isinstance(column_type, family):
            return build(column_type)
    return None


def _text(column: sa.String) -> Kind:
    def check_length(text: str) -> str:
        if column.length and len(text) > column.length:
            raise ValueError(f"it can have at most {column.length} characters")
        return text

    return kinds.TEXT.bounded(AfterValidator(check_length)) if column.length else kinds.TEXT


def _decimal(column: columns.ExactDecimal) -> Kind:
    if column.precision is None:
        return kinds.DECIMAL
    places = column.scale or 0
    return kinds.DECIMAL.bounded(
        Field(max_digits=column.precision, decimal_places=places),
        AfterValidator(lambda number: Decimal(format(number, f".{places}f"))),
    )


def _enum(column: sa.Enum) -> Kind:
    from_stored = column.result_processor(DefaultDialect(), None)
    return choice_of({name: from_stored(name) for name in column.enums})


def _uuid(column: sa.Uuid[Any]) -> Kind:
    if column.as_uuid:
        return kinds.UUID
    as_text = Annotated[UUID, AfterValidator(str)]
    return replace(kinds.UUID, label="str (a UUID)", annotation=as_text, stored=as_text)


def _native_array(column: sa.ARRAY[Any]) -> Kind | None:
    element = kind_of(column.item_type)
    return array_of(element) if element and element.comparable else None


# The first match wins, so a subclass must come before its base.
_BY_COLUMN_TYPE: dict[type, Callable[[Any], Kind | None]] = {
    columns.AttachmentColumn: lambda _: kinds.ATTACHMENT,
    columns.MediaColumn: lambda _: kinds.MEDIA,
    columns.JsonColumn: lambda column: kind_for(column.annotation),
    columns.ExactDecimal: _decimal,
    columns.UtcTimestamp: lambda _: kinds.TIMESTAMP,
    sa.Enum: _enum,
    sa.String: _text,
    sa.BigInteger: lambda _: kinds.INTEGER,
    sa.SmallInteger: lambda _: kinds.INTEGER.bounded(kinds.signed(16)),
    sa.Integer: lambda _: kinds.INTEGER.bounded(kinds.signed(32)),
    sa.Float: lambda _: kinds.FLOAT,
    sa.Boolean: lambda _: kinds.BOOLEAN,
    sa.Date: lambda _: kinds.DATE,
    sa.Uuid: _uuid,
    sa.ARRAY: _native_array,
}
