"""Values to and from the text that the agent tools deal in."""

import json
from collections.abc import Mapping
from typing import Any

from functions.loading.value_limits import check_parameters
from ontology.values import native


def as_text(value: object) -> str:
    if isinstance(value, dict | list):
        return json.dumps(_serialisable(value), indent=2, default=str)
    return str(value)


def with_text_input(arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """Clients often parse an `input_data` that looks like JSON. Give the code its text."""
    given = arguments.get("input_data")
    if isinstance(given, dict | list | int | float):
        check_parameters(arguments)
        return {**arguments, "input_data": json.dumps(given, default=str, ensure_ascii=False)}
    return arguments


def _serialisable(value: object) -> object:
    """`default=str` would quote numpy's numbers, and is not asked about keys."""
    value = native(value)
    if isinstance(value, dict):
        return {_key(key): _serialisable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_serialisable(each) for each in value]
    return value


def _key(key: object) -> object:
    key = native(key)
    return key if isinstance(key, str | int | float | None) else str(_serialisable(key))
