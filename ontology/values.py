"""Values on their way between Python and JSON."""

import base64
import secrets
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import pydantic_core
from pydantic import ValidationError

from ontology.errors import brief


@dataclass(frozen=True, repr=False)
class NewKey:
    """Stands for the key of a new object, until the database generates it."""

    new_key: str = field(default_factory=lambda: secrets.token_hex(8))

    def __repr__(self) -> str:
        return "(new)"


def native(value: Any) -> Any:
    """A numpy scalar or array as Python's own kind of value; anything else as it is."""
    if type(value).__module__ != "numpy" or not hasattr(value, "tolist"):
        return value
    if value.dtype.kind == "M":  # At nanosecond precision, numpy gives an integer.
        value = value.astype("datetime64[us]")
    return value.tolist()


def to_wire(value: object) -> bytes:
    """JSON that the properties of the values in it accept back."""
    return pydantic_core.to_json(value, fallback=wire_fallback)


def as_text(value: Any) -> str:
    """Text as it is, and anything else as JSON spells it, without quotes."""
    if isinstance(value, Enum):
        return as_text(value.value if isinstance(value.value, str | int | float) else value.name)
    if isinstance(value, str):
        return value
    encoded = to_wire(value).decode()
    return encoded[1:-1] if encoded.startswith('"') else encoded


def wire_fallback(value: Any) -> Any:
    if hasattr(type(value), "_as_wire"):
        return value._as_wire()
    if (converted := native(value)) is value:
        raise TypeError(f"{type(value).__name__} {brief(value)} has no JSON form")
    return converted


def rid_of(kind: str, identity: object) -> str:
    """A word in the shape of Foundry's resource ids, which holds all that it names."""
    return f"ri.{kind}." + base64.urlsafe_b64encode(to_wire(identity)).decode().rstrip("=")


def identity_in(rid: object, kind: str) -> bytes | None:
    """The JSON inside a rid of this kind, or None if it is not one."""
    if not (isinstance(rid, str) and rid.startswith(prefix := f"ri.{kind}.")):
        return None
    return base64.urlsafe_b64decode(rid.removeprefix(prefix) + "==")


def to_record(value: object) -> str:
    """JSON for the history, in which a file is described rather than referred to."""
    return pydantic_core.to_json(value, fallback=_file_of).decode()


def _file_of(media: Any) -> object:
    return media.file


def faults(error: ValidationError) -> list[tuple[str, str]]:
    """Where each fault lies and what it is, without pydantic's framing."""
    return [
        (".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, "))
        for fault in error.errors(include_url=False)
    ]
