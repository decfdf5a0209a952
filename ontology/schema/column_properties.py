"""Builds a `Property` from a declared column and its annotation."""

import inspect
import sys
import typing
from types import NoneType, SimpleNamespace, UnionType
from typing import Any

from pydantic import PydanticUserError
from sqlalchemy import JSON, Column
from sqlalchemy.types import NullType

from ontology.errors import ProjectError
from ontology.schema.column_kinds import kind_of
from ontology.schema.columns import lossless
from ontology.schema.kinds import SUPPORTED
from ontology.schema.properties import Property


def read_property(cls: type, name: str, column: Column[Any]) -> Property:
    """Return the property for a column. Raise `ProjectError` if ontofn cannot store its type.

    This also replaces the column's type with the lossless counterpart from `columns.lossless`.
    """
    owner = cls.__name__
    if column.foreign_keys and isinstance(column.type, NullType):
        target = next(iter(column.foreign_keys)).target_fullname
        raise ProjectError(
            f"{owner}.{name} refers to {target}, which no object type declares. Write "
            "ForeignKey('table.column'), where a table is its class's name in snake_case."
        )
    try:
        is_json = isinstance(column.type, JSON)
        column.type = lossless(column.type, _annotation(cls, name) if is_json else Any)
        kind = kind_of(column.type)
    except (TypeError, NameError, PydanticUserError) as error:
        reason = str(error).split(". ")[0]
        raise ProjectError(f"{owner}.{name} cannot be stored: {reason}.") from None
    if kind is None:
        raise ProjectError(
            f"{owner}.{name} has the column type {type(column.type).__name__}, which "
            f"ontofn cannot store. Declare it as {SUPPORTED}."
        )
    return Property(owner, name, kind, column)


def _annotation(cls: type, name: str) -> Any:
    """Return the `X` of an attribute's `Mapped[X]` or `Mapped[X | None]`, or else `Any`.

    Only this attribute's annotation is evaluated, because the others may name classes that are not
    defined yet.
    """
    for owner in cls.__mro__:
        if written := inspect.get_annotations(owner).get(name):
            holder = SimpleNamespace(__annotations__={name: written})
            mapped = typing.get_type_hints(holder, vars(sys.modules[owner.__module__]))[name]
            [inner] = typing.get_args(mapped)
            choices = [each for each in typing.get_args(inner) if each is not NoneType]
            is_optional = (
                typing.get_origin(inner) in (typing.Union, UnionType) and len(choices) == 1
            )
            return choices[0] if is_optional else inner
    return Any
