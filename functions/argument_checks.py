"""Checks the arguments of `Project`'s methods, so that a mistake gets a clear error."""

import os
from pathlib import Path

from ontology.errors import InvalidValue, brief
from ontology.schema.object_type import ObjectType


def checked_id(id: object) -> str:
    if not isinstance(id, str):
        raise InvalidValue(f"An id is text, such as receipt.id, and not {brief(id)}.")
    return id


def checked_name(argument: str, name: object) -> str | None:
    """Return an optional name, such as a user's."""
    if not isinstance(name, str | None):
        raise InvalidValue(f"`{argument}` is a name, as text, and not {brief(name)}.")
    return name


def checked_type_name(object_type: object) -> str:
    """Return the name of an object type that is given as its name or its class."""
    if isinstance(object_type, type) and issubclass(object_type, ObjectType):
        return object_type.__name__
    if not isinstance(object_type, str):
        raise InvalidValue(f"Give an object type as its name or class, not {brief(object_type)}.")
    return object_type


def checked_path(given: object) -> Path:
    """Return a path that the system can look up, with a leading `~` expanded."""
    text = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(text, str) or "\0" in text:
        raise InvalidValue(f"Give the path of a file or folder, not {brief(given)}.")
    # Unlike `Path.expanduser`, this leaves alone a name such as `~$prices.csv`.
    path = Path(os.path.expanduser(text))  # noqa: PTH111
    try:
        path.exists()
    except OSError as error:
        raise InvalidValue(f"The path {brief(text)} cannot be used: {error.strerror}.") from None
    return path
