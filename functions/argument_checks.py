"""Checks the arguments of `Project`'s methods, so that a mistake gets a clear error."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ontology.errors import InvalidValue, brief
from ontology.plan import Change
from ontology.schema.model import Schema
from ontology.schema.object_type import ObjectType
from ontology.store.planning.subjects import Subject, subject_of

LeaveOut = Iterable[tuple[type[ObjectType] | str, Any] | Change]
"""Objects, each as its type and key, or as one of a proposal's changes."""

_NEW = re.compile(r"\(?new\b")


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


def checked_subjects(leave_out: LeaveOut | None, schema: Schema) -> list[Subject]:
    """Return the subjects that a caller has named, with each key as a value of its type."""
    if leave_out is None:
        return []
    if isinstance(leave_out, str | dict) or not isinstance(leave_out, Iterable):
        raise _not_pairs(leave_out)
    return list(dict.fromkeys(_checked_subject(each, schema) for each in leave_out))


def _checked_subject(given: object, schema: Schema) -> Subject:
    if isinstance(given, Change):
        return subject_of(given)
    if not (isinstance(given, tuple | list) and len(given) == 2):
        raise _not_pairs(given)
    type_schema, key = schema.type_named(checked_type_name(given[0])), given[1]
    if type_schema.has_generated_key and isinstance(key, str | None) and _NEW.match(key or "new"):
        return type_schema.name, key  # Such as "new-2", which only the proposal can resolve.
    primary_key = type_schema.key
    value = primary_key.parse_text(key) if isinstance(key, str) else primary_key.accept(key)
    return type_schema.name, value


def _not_pairs(given: object) -> InvalidValue:
    return InvalidValue(
        f"`leave_out` is a list of pairs of a type and a key, such as [('Invoice', 'inv-1')], and "
        f"{brief(given)} does not fit that. Nothing was applied."
    )
