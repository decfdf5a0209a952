"""Converts values between Python and JSON, and builds and reads resource ids (rids)."""

import base64
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import pydantic_core
from pydantic import ValidationError

from ontology.errors import brief

_BOOLEANS = {
    **dict.fromkeys(["true", "yes", "y", "t", "1", "1.0", "on", "wahr", "vrai", "ja"], True),
    **dict.fromkeys(["false", "no", "n", "f", "0", "0.0", "off", "falsch", "faux", "nein"], False),
}


@dataclass(frozen=True, repr=False)
class NewKey:
    """A placeholder for a new object's primary key, used until the real key is generated."""

    new_key: str = field(default_factory=lambda: secrets.token_hex(8))

    def __repr__(self) -> str:
        return "(new)"


def native(value: Any) -> Any:
    """Convert a numpy scalar or array to the matching Python value. Return others unchanged."""
    if type(value).__module__ != "numpy" or not hasattr(value, "tolist"):
        return value
    if value.dtype.kind in "Mm":  # A time or duration in nanoseconds would give an integer.
        value = value.astype(f"{value.dtype.kind}8[us]")
    return value.tolist()


def to_wire(value: object) -> bytes:
    """Encode a value as JSON, in a form that properties and parameters accept as input."""
    return pydantic_core.to_json(value, fallback=wire_fallback)


def as_text(value: Any) -> str:
    """Return a string unchanged, and any other value as its JSON without enclosing quotes."""
    if isinstance(value, Enum):
        return as_text(value.value if isinstance(value.value, str | int | float) else value.name)
    if isinstance(value, str):
        return value
    encoded = to_wire(value).decode()
    return encoded[1:-1] if encoded.startswith('"') else encoded


def read_boolean(given: object) -> bool:
    """Return what a word such as "yes" or "False" means. Raise `ValueError` if it is neither."""
    with suppress(KeyError):
        return _BOOLEANS[str(given).lower()]
    raise ValueError("it is neither true nor false")


def wire_fallback(value: Any) -> Any:
    """Convert a value that pydantic cannot encode, such as an object, a file or a numpy value.

    Raise `TypeError` if it has no JSON form.
    """
    if hasattr(type(value), "_as_wire"):
        return value._as_wire()
    converted = native(value)
    if converted is value:
        raise TypeError(f"{type(value).__name__} {brief(value)} has no JSON form")
    return converted


def rid_of(kind: str, identity: object) -> str:
    """Return a string shaped like a Foundry resource id, with `identity` encoded inside it.

    The rid holds everything needed to find the resource, so rids are never stored or looked up.
    """
    return f"ri.{kind}." + base64.urlsafe_b64encode(to_wire(identity)).decode().rstrip("=")


def identity_in(rid: object, kind: str) -> bytes | None:
    """Return the JSON that `rid_of` encoded in a rid, or None if it is not a rid of this kind."""
    prefix = f"ri.{kind}."
    if not (isinstance(rid, str) and rid.startswith(prefix)):
        return None
    return base64.urlsafe_b64decode(rid.removeprefix(prefix) + "==")


def to_record(value: object) -> str:
    """Encode a value as JSON for storage. A `Media` is written as its `File`, not as its rid."""
    return pydantic_core.to_json(value, fallback=_file_of).decode()


def _file_of(media: Any) -> object:
    return media.file


def validation_problems(error: ValidationError) -> list[tuple[str, str]]:
    """Return the dotted location and the message of each problem in a pydantic error."""
    return [
        (".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, "))
        for fault in error.errors(include_url=False)
    ]
