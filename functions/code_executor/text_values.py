"""Converts values to text, since the agent tools take and return only text."""

import json
from collections.abc import Mapping
from typing import Any

from functions.loading.value_limits import check_parameters
from ontology.values import native


def as_text(value: object) -> str:
    """Return a dict or a list as indented JSON, and any other value as its `str`."""
    if isinstance(value, dict | list):
        return json.dumps(_serialisable(value), indent=2, default=str)
    return str(value)


def with_text_input(arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the arguments with `input_data` as text.

    Clients often parse an `input_data` that looks like JSON, so it is turned back into JSON here.
    """
    given = arguments.get("input_data")
    if isinstance(given, dict | list | int | float):
        check_parameters(arguments)
        return {**arguments, "input_data": json.dumps(given, default=str, ensure_ascii=False)}
    return arguments


def _serialisable(value: object) -> object:
    """Convert numpy's values and unusual dict keys, at any depth, for `json.dumps`.

    Its `default=str` would quote numpy's numbers, and is not applied to keys.
    """
    value = native(value)
    if isinstance(value, dict):
        return {_key(key): _serialisable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_serialisable(each) for each in value]
    return value


def _key(key: object) -> object:
    key = native(key)
    return key if isinstance(key, str | int | float | None) else str(_serialisable(key))
