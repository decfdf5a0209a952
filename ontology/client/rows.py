"""Turns the rows of a database driver into Python values and objects."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from ontology.errors import StorageError, brief
from ontology.media import Media, PropertySource
from ontology.schema.kinds import MEDIA
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType

if TYPE_CHECKING:
    from ontology.client.backend import Backend, Row

# Objects refuse assignment, so they are filled in through their slots.
_set_values = vars(ObjectType)["__dict__"].__set__
_set_backend = vars(ObjectType)["_backend"].__set__


def values_from(
    rows: Sequence[Row], described: TypeSchema, backend: Backend
) -> list[dict[str, Any]]:
    names = tuple(described.properties)
    records = [dict(zip(names, row, strict=False)) for row in _decoded(rows, described)]
    for name in (name for name in names if described.properties[name].kind is MEDIA):
        for record in records:
            if (file := record[name]) is not None:
                source = PropertySource(described.name, record[described.key.name], name)
                record[name] = Media(source, file, backend)
    return records


def objects_from(rows: Sequence[Row], described: TypeSchema, backend: Backend) -> list[ObjectType]:
    objects, blank, cls = [], object.__new__, described.cls
    for values in values_from(rows, described, backend):
        loaded = blank(cls)
        _set_values(loaded, values)
        _set_backend(loaded, backend)
        objects.append(loaded)
    return objects


def _decoded(rows: Sequence[Row], described: TypeSchema) -> list[tuple[Any, ...]]:
    try:
        return _decoder(described).validate_python(rows)
    except ValidationError as error:
        row, position = (int(index) for index in error.errors()[0]["loc"][:2])
        properties = list(described.properties.values())
        key, damaged = rows[row][properties.index(described.key)], properties[position]
        raise StorageError(
            f"{described.label(key)} holds {brief(rows[row][position])} in {damaged.name}, which "
            f"is declared as {damaged.kind.label}. Correct the value in the database, or the type."
        ) from None


@lru_cache(maxsize=1024)
def _decoder(described: TypeSchema) -> TypeAdapter[list[tuple[Any, ...]]]:
    columns = tuple(each.kind.stored | None for each in described.properties.values())
    return TypeAdapter(list[tuple[columns]])  # type: ignore[valid-type]
