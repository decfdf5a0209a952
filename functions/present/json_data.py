"""Any parameter or result as JSON data, for someone to read."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from ontology.client.object_set import ObjectSet
from ontology.media import Media
from ontology.schema.object_type import ObjectType
from ontology.values import NewKey, native


def to_json_data(value: Any, *, objects_as_keys: bool = False) -> Any:
    def convert(inner: Any) -> Any:
        return to_json_data(inner, objects_as_keys=objects_as_keys)

    match value := native(value):
        case str() | int() | None if type(value).__module__ == "builtins":
            return value
        case Mapping():
            return {_key(key): convert(each) for key, each in value.items()}
        case list() | tuple() | set() | frozenset() | ObjectSet():
            return [convert(each) for each in value]
        case ObjectType():
            return convert(value.get_primary_key() if objects_as_keys else vars(value))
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


def _key(key: object) -> object:
    converted = to_json_data(key, objects_as_keys=True)
    return str(converted) if isinstance(converted, list | dict) else converted
