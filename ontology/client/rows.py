"""Converts a database driver's rows to Python values and objects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from ontology.errors import StorageError, brief
from ontology.media import File, PropertySource
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType
from ontology.schema.properties import Property

if TYPE_CHECKING:
    from ontology.client.backend import Backend, Row

# `ObjectType.__setattr__` always raises, so objects are filled in through the slot descriptors.
_set_values = vars(ObjectType)["__dict__"].__set__
_set_backend = vars(ObjectType)["_backend"].__set__


Names = tuple[str, ...]


def values_from(
    rows: Sequence[Row], type_schema: TypeSchema, backend: Backend, names: Names | None = None
) -> list[dict[str, Any]]:
    """Return a dict of property values for each row.

    `names` lists the properties that the rows hold, and must include the key. The default is all of
    the type's properties.
    """
    names = names or tuple(type_schema.properties)
    decoded = _decoded(rows, type_schema, names)
    # The same as `[dict(zip(names, row)) for row in decoded]`, but the loop runs in C.
    records = list(map(dict, map(zip, repeat(names), decoded)))
    for subject in _media_among(type_schema, names):
        for record in records:
            key = record[type_schema.key.name]
            record[subject.name] = _media(subject, key, record[subject.name], backend)
    return records


def columns_from(
    rows: Sequence[Row], type_schema: TypeSchema, backend: Backend, names: Names
) -> dict[str, Sequence[Any]]:
    """Return the values of the rows column by column, keyed by property name.

    Timestamps are not converted to UTC here, because pandas does that faster. One without a time
    zone is in UTC.
    """
    columns: dict[str, Sequence[Any]] = dict.fromkeys(names, ())
    for name, column in zip(names, zip(*rows, strict=True), strict=False):
        try:
            columns[name] = _column_decoder(type_schema.properties[name])(column)
        except ValidationError as error:
            index = int(error.errors()[0]["loc"][0])
            raise _bad_stored_value(type_schema, names, rows[index], name) from None
    for subject in _media_among(type_schema, names):
        keys_and_files = zip(columns[type_schema.key.name], columns[subject.name], strict=True)
        columns[subject.name] = [
            _media(subject, key, file, backend) for key, file in keys_and_files
        ]
    return columns


def objects_from(
    rows: Sequence[Row], type_schema: TypeSchema, backend: Backend, names: Names | None = None
) -> list[ObjectType]:
    """Return a read-only object for each row. `names` is as for `values_from`."""
    objects = []
    cls = type_schema.cls
    allocate = object.__new__  # `ObjectType.__new__` always raises.
    for values in values_from(rows, type_schema, backend, names):
        loaded = allocate(cls)
        _set_values(loaded, values)
        _set_backend(loaded, backend)
        objects.append(loaded)
    return objects


@lru_cache(maxsize=1024)
def _media_among(type_schema: TypeSchema, names: Names) -> list[Property]:
    return [each for each in type_schema.media if each.name in names]


def _media(subject: Property, key: Any, file: File | None, backend: Backend) -> Any:
    """Return the `Media` or `Attachment` for the value of a media column, or None for a null."""
    source = PropertySource(subject.owner, key, subject.name)
    return None if file is None else subject.kind.annotation(source, file, backend)


def _decoded(rows: Sequence[Row], type_schema: TypeSchema, names: Names) -> list[tuple[Any, ...]]:
    try:
        return _decoder(type_schema, names)(rows)
    except ValidationError as error:
        index, position = (int(each) for each in error.errors()[0]["loc"][:2])
        raise _bad_stored_value(type_schema, names, rows[index], names[position]) from None


def _bad_stored_value(type_schema: TypeSchema, names: Names, row: Row, name: str) -> StorageError:
    """Return the error for a stored value that does not fit its property's declared type."""
    values = dict(zip(names, row, strict=True))
    return StorageError(
        f"{type_schema.label(values[type_schema.key.name])} holds {brief(values[name])} in {name}, "
        f"which is declared as {type_schema.properties[name].kind.label}. Correct the value in the "
        "database, or the type."
    )


@lru_cache(maxsize=1024)
def _column_decoder(subject: Property) -> Callable[[Any], list[Any]]:
    """Return a function that converts a whole column of stored values in one call."""
    stored = datetime if subject.kind.family == "timestamp" else subject.kind.stored
    return TypeAdapter(list[stored | None]).validator.validate_python  # type: ignore[valid-type]


@lru_cache(maxsize=1024)
def _decoder(type_schema: TypeSchema, names: Names) -> Callable[[Any], list[tuple[Any, ...]]]:
    """Return a function that converts a whole page of rows in one call."""
    columns = tuple(type_schema.properties[name].kind.stored | None for name in names)
    return TypeAdapter(list[tuple[columns]]).validator.validate_python  # type: ignore[valid-type]
