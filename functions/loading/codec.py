"""Converts named values, such as a function's parameters, to and from JSON by their annotations.

pydantic does the work. Its schema is adjusted where it would guess at a value, or would reject a
type that Foundry allows.
"""

import typing
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from pydantic import ConfigDict, TypeAdapter, with_config
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import (
    CoreConfig,
    CoreSchema,
    PydanticSerializationError,
    SchemaSerializer,
    SchemaValidator,
    core_schema,
)
from typing_extensions import TypedDict

from ontology.client.backend import Backend
from ontology.values import to_wire, wire_fallback

Node = dict[str, Any]
_base64 = TypeAdapter(bytes, config=ConfigDict(val_json_bytes="base64", ser_json_bytes="base64"))


class Codec:
    """Validates, encodes and decodes a set of named values, given their annotations.

    Pass `already_built` for values that were constructed elsewhere, as a function's result is, so
    that a dataclass's `__post_init__` does not run a second time.
    """

    def __init__(self, fields: Mapping[str, Any], *, already_built: bool = False) -> None:

        adjustments = _ADJUSTMENTS | ({"dataclass": _without_post_init} if already_built else {})
        self._schema: CoreSchema = _adjusted(_schema_of(fields), adjustments)
        self._validator = SchemaValidator(self._schema)
        self._serializer = SchemaSerializer(self._schema, CoreConfig(ser_json_inf_nan="constants"))

    def json_schema(self) -> dict[str, Any]:
        return GenerateJsonSchema().generate(self._schema)

    def decode(self, encoded: bytes, backend: Backend) -> dict[str, Any]:
        """Return the values that JSON holds, loading any objects from `backend`."""
        context = {"backend": backend}
        return dict(self._validator.validate_json(encoded, context=context, extra="forbid"))

    def encode(self, values: Mapping[str, Any], backend: Backend) -> bytes:
        """Check values against their annotations, and return them as JSON."""
        checked = self._validator.validate_python(values, context={"backend": backend})
        data = self._serializer.to_python(
            checked,
            mode="json",
            by_alias=True,
            round_trip=True,
            warnings=False,
            fallback=wire_fallback,
        )
        return to_wire(data)


def _schema_of(fields: Mapping[str, Any]) -> Any:
    """Return pydantic's core schema for a dict with these keys and annotations."""
    holder = TypedDict("Fields", dict(fields))  # type: ignore[misc] # noqa: UP013
    adapter = TypeAdapter(with_config(ConfigDict(arbitrary_types_allowed=True))(holder))
    adapter.rebuild(raise_errors=True)
    return adapter.core_schema


def _adjusted(node: Any, adjustments: Mapping[str, Callable[[Node], Any]]) -> Any:
    """Return a copy of a core schema, with each node passed through the adjustment for its type."""
    if isinstance(node, list):
        return [_adjusted(each, adjustments) for each in node]
    if not isinstance(node, dict):
        return node
    kind = node["type"] if isinstance(node.get("type"), str) else ""
    if kind in ("json-or-python", "lax-or-strict"):  # pydantic's schema for a type such as UUID.
        return node
    opaque = ("default", "metadata", "serialization") if kind else ()
    node = {
        key: each if key in opaque else _adjusted(each, adjustments) for key, each in node.items()
    }
    if kind not in adjustments:
        return node
    reference = {"ref": node.pop("ref")} if "ref" in node else {}
    return {**adjustments[kind](node), **reference}


def _number(node: Node) -> CoreSchema:
    """Make a number refuse true and false, which pydantic would read as 1 and 0."""

    def refuse_bool(value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("Input should be a number, not true or false")
        return value

    return core_schema.no_info_before_validator_function(refuse_bool, node)


def _iso_date(node: Node) -> CoreSchema:
    """Make a date or a datetime accept ISO text, and refuse a number."""

    def from_iso(value: object) -> object:
        if isinstance(value, int | float):  # pydantic would take it for seconds since 1970.
            raise ValueError("Input should be a date in ISO form, such as '2026-01-31'")
        return datetime.fromisoformat(value) if isinstance(value, str) else value

    return core_schema.no_info_before_validator_function(from_iso, node)


def _binary(node: Node) -> CoreSchema:
    """Make bytes travel as base64."""
    return core_schema.no_info_before_validator_function(
        _base64.validate_python,
        node,
        metadata={"pydantic_js_updates": {"format": "base64"}},
        serialization=core_schema.plain_serializer_function_ser_schema(
            lambda data: _base64.dump_python(data, mode="json")
        ),
    )


def _enum(node: Node) -> CoreSchema:
    """Make an enum accept the JSON of a value that is no JSON type, such as a tuple or a date."""
    by_json = {}
    for member in node["members"]:
        if not isinstance(member.value, str | int | float):
            with suppress(PydanticSerializationError, TypeError):
                by_json[to_wire(member)] = member
    if not by_json:
        return node

    def as_member(value: object) -> object:
        return by_json.get(to_wire(value), value) if isinstance(value, str | list | dict) else value

    return core_schema.no_info_before_validator_function(as_member, node)


def _plain_class(node: Node) -> CoreSchema:
    """Return a schema for a class with annotated fields and an `__init__` that takes them by name.

    Foundry calls such a class a custom type.
    """
    cls = node["cls"]
    if not (hints := typing.get_type_hints(cls, include_extras=True)):
        raise TypeError(f"{cls.__name__} has no annotated fields")
    fields = _adjusted(_schema_of(hints), _ADJUSTMENTS)

    def as_fields(value: Any) -> Any:
        return {name: getattr(value, name) for name in hints} if isinstance(value, cls) else value

    return core_schema.no_info_wrap_validator_function(
        lambda value, check: cls(**check(as_fields(value))),
        fields,
        serialization=core_schema.plain_serializer_function_ser_schema(
            as_fields, return_schema=fields
        ),
    )


def _not_data(_node: Node) -> CoreSchema:
    raise TypeError("a callable or a class is not data")


def _without_post_init(node: Node) -> Node:
    return node | {"post_init": False}


_ADJUSTMENTS: dict[str, Callable[[Node], Any]] = {
    "int": _number,
    "float": _number,
    "date": _iso_date,
    "datetime": _iso_date,
    "bytes": _binary,
    "enum": _enum,
    "is-instance": _plain_class,
    "is-subclass": _not_data,
    "callable": _not_data,
}
