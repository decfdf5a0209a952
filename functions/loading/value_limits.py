"""Refuses a value that JSON cannot carry, before any recursive code is given it."""

import inspect
import json
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from ontology.errors import InvalidValue, brief
from ontology.values import native


@dataclass(frozen=True)
class ValueLimits:
    """How deep a value may be, and how long its integers, for one JSON parser to read it."""

    levels: int
    digits: int

    def check(self, value: object, subject: str) -> None:
        """Raise `InvalidValue` if a value passes a limit or contains itself.

        `subject` starts the message, as in "The input".
        """
        self._check(value, subject, enclosing=set())

    def parse_json(self, text: str, subject: str) -> Any:
        """Return the value that JSON text spells. Raise `InvalidValue` if it passes a limit.

        Text that is not JSON raises `json.JSONDecodeError`.
        """
        try:
            value = json.loads(text)
        except RecursionError:
            raise self._too_deep(subject) from None
        except json.JSONDecodeError:
            raise
        except ValueError:  # Python's own limit on the digits of an integer.
            raise self._too_long(subject) from None
        self.check(value, subject)
        return value

    def _check(self, value: object, subject: str, enclosing: set[int]) -> None:
        """Check one part of a value. `enclosing` holds the ids of the containers around it."""
        if isinstance(value, int):
            if abs(value) >= self._smallest_too_long:
                raise self._too_long(subject)
            return
        members = _members_of(value)
        if members is None:
            return
        if id(value) in enclosing:
            raise InvalidValue(f"{subject} contains itself, so it cannot be sent as JSON.")
        if len(enclosing) == self.levels:
            raise self._too_deep(subject)
        enclosing.add(id(value))
        for member in members:
            self._check(member, subject, enclosing)
        enclosing.remove(id(value))

    @cached_property
    def _smallest_too_long(self) -> int:
        return int(10**self.digits)

    def _too_deep(self, subject: str) -> InvalidValue:
        return InvalidValue(f"{subject} is nested more than {self.levels} levels deep. Flatten it.")

    def _too_long(self, subject: str) -> InvalidValue:
        return InvalidValue(
            f"{subject} holds an integer of more than {self.digits:,} digits. Pass it as text."
        )


# pydantic reads 200 levels, of which the parameters' own object is one, and 4,300 characters of an
# integer, of which its sign is one.
PARAMETER_LIMITS = ValueLimits(levels=199, digits=4299)


def check_parameters(parameters: Mapping[str, Any]) -> None:
    """Raise `InvalidValue`, blaming the parameter, if one of them cannot be sent as JSON."""
    if not isinstance(parameters, Mapping):
        raise InvalidValue(f"Give the parameters as a dict by name, not {brief(parameters)}.")
    for name, value in parameters.items():
        try:
            PARAMETER_LIMITS.check(value, f"The parameter {brief(name)}")
        except InvalidValue as error:
            raise error.blaming([name]) from None


def _members_of(value: Any) -> Iterable[object] | None:
    """Return the values directly inside a container, or None if `value` is not a container."""
    if value is None or isinstance(value, (str, float, bytes)):
        return None
    if isinstance(value, (list, tuple, set, frozenset, deque)):
        return value
    if isinstance(value, Mapping):
        return chain(value.keys(), value.values())
    if hasattr(type(value), "_as_wire"):  # An object, object set or file is sent as a reference.
        return None
    if is_dataclass(type(value)):
        return [getattr(value, field.name, None) for field in fields(value)]
    if isinstance(converted := native(value), list):
        return converted
    # A pydantic model or a plain class is sent as its annotated fields.
    if not (attributes := getattr(value, "__dict__", None)):
        return None
    names = [name for cls in type(value).__mro__ for name in inspect.get_annotations(cls)]
    return [attributes[name] for name in names if name in attributes] or None
