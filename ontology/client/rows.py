"""Turns the rows of a database driver into Python values and objects."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from ontology.errors import StorageError, brief
from ontology.media import PropertySource
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType

if TYPE_CHECKING:
    from ontology.client.backend import Backend, Row

# Objects refuse assignment, so they are filled in through their slots.
_set_values = vars(ObjectType)["__dict__"].__set__
_set_backend = vars(ObjectType)["_backend"].__set__


Names = tuple[str, ...]


def values_from(
    rows: Sequence[Row], described: TypeSchema, backend: Backend, names: Names | None = None
) -> list[dict[str, Any]]:
    """`names` are the properties in the rows, if not all. The key is always among them."""
    names = names or tuple(described.properties)
    records = [dict(zip(names, row, strict=False)) for row in _decoded(rows, described, names)]
    for name in names:
        if (kind := described.properties[name].kind).family == "media":
            for record in records:
                if (file := record[name]) is not None:
                    source = PropertySource(described.name, record[described.key.name], name)
                    record[name] = kind.annotation(source, file, backend)
    return records


def objects_from(
    rows: Sequence[Row], described: TypeSchema, backend: Backend, names: Names | None = None
) -> list[ObjectType]:
    objects, blank, cls = [], object.__new__, described.cls
    for values in values_from(rows, described, backend, names):
        loaded = blank(cls)
        _set_values(loaded, values)
        _set_backend(loaded, backend)
        objects.append(loaded)
    return objects


def _decoded(rows: Sequence[Row], described: TypeSchema, names: Names) -> list[tuple[Any, ...]]:
    try:
        return _decoder(described, names).validate_python(rows)
    except ValidationError as error:
        index, position = (int(each) for each in error.errors()[0]["loc"][:2])
        row, damaged = rows[index], described.properties[names[position]]
        raise StorageError(
            f"{described.label(row[names.index(described.key.name)])} holds {brief(row[position])} "
            f"in {damaged.name}, which is declared as {damaged.kind.label}. Correct the value in "
            "the database, or the type."
        ) from None


@lru_cache(maxsize=1024)
def _decoder(described: TypeSchema, names: Names) -> TypeAdapter[list[tuple[Any, ...]]]:
    columns = tuple(described.properties[name].kind.stored | None for name in names)
    return TypeAdapter(list[tuple[columns]])  # type: ignore[valid-type]
