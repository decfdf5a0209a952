"""Converts any parameter, result or record to data that `json.dumps` accepts."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from ontology.client.object_set import ObjectSet
from ontology.media import Media
from ontology.schema.object_type import ObjectType
from ontology.values import NewKey, native


def to_json_data(value: Any, simplify: Callable[[Any], Any] | None = None) -> Any:
    """Return the value as JSON data. An object becomes a dict, and an object set a list.

    `simplify` is called on the value and on each value inside it, and may replace them.
    """

    def convert(inner: Any) -> Any:
        return to_json_data(inner, simplify)

    value = native(simplify(value) if simplify else value)
    match value:
        case str() | int() | None if type(value).__module__ == "builtins":
            return value
        case Mapping():
            return {_json_key(key): convert(each) for key, each in value.items()}
        case list() | tuple() | set() | frozenset() | ObjectSet():
            return [convert(each) for each in value]
        case ObjectType():
            return convert(vars(value))
        case NewKey():
            return None
        case Media():
            return convert(value.file)
        case _ if is_dataclass(value):
            return {field.name: convert(getattr(value, field.name)) for field in fields(value)}
    return to_jsonable_python(
        value,
        fallback=lambda other: convert(getattr(other, "__dict__", None) or str(other)),
        bytes_mode="base64",
        inf_nan_mode="strings",
    )


def _json_key(key: object) -> object:
    """Return a dict's key as a scalar. An object stands as its primary key."""
    converted = to_json_data(key, object_as_key)
    return str(converted) if isinstance(converted, list | dict) else converted


def object_as_key(value: object) -> object:
    """Return an object's primary key, and any other value as it is. Pass it as `simplify`."""
    return value.get_primary_key() if isinstance(value, ObjectType) else value
