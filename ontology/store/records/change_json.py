"""Turns changes into JSON data and back. Their type may have changed since they were stored."""

import json
from contextlib import suppress
from typing import Any

from ontology.edits import EditKind
from ontology.media import File, Media, PropertySource
from ontology.plan import Change, Values
from ontology.schema.model import Schema, TypeSchema
from ontology.schema.properties import Property
from ontology.store.read.reader import Reader
from ontology.values import NewKey


def change_fields(change: Change) -> tuple[EditKind, str, Any, Values | None, Values | None]:
    """Return what is stored of a change, in the order that `change_from` takes."""
    return change.kind, change.type, change.key, change.before, change.after


def change_from_columns(
    reader: Reader, kind: EditKind, type_name: str, key: str, before: str | None, after: str | None
) -> Change:
    """Return the change in a table's row, whose key and values are JSON text."""
    old, new = (None if side is None else json.loads(side) for side in (before, after))
    return change_from(kind, type_name, json.loads(key), old, new, reader)


def change_from(
    kind: EditKind, type_name: str, key: Any, before: Any, after: Any, reader: Reader
) -> Change:
    """Return the change that stored JSON data describe.

    A value that no longer fits its property, or whose type is gone, stays as JSON data.
    """
    if (type_schema := reader.schema.types.get(type_name)) is None:
        return Change(kind, type_name, key, before, after)
    key = _value(type_schema.key, key)

    def decode(name: str, value: Any) -> Any:
        if kind in ("link", "unlink"):
            return _linked_key(type_schema, name, value)
        return _property_value(type_schema, key, name, value, reader)

    def decoded(values: Values | None) -> Values | None:
        if values is None:
            return None
        return {name: decode(name, value) for name, value in values.items()}

    return Change(kind, type_name, key, decoded(before), decoded(after))


def undeclared_name_in(change: Change, schema: Schema) -> str | None:
    """Name a type, property or link of the change that is no longer declared, or return None."""
    if (type_schema := schema.types.get(change.type)) is None:
        return f"the type {change.type}"
    known = type_schema.links if change.is_link else type_schema.properties
    gone = (name for name in change.before or change.after or () if name not in known)
    return next((f"{change.type}.{name}" for name in gone), None)


def _linked_key(type_schema: TypeSchema, name: str, value: Any) -> Any:
    link = type_schema.links.get(name)
    return _value(link.target.key, value) if link else value


def _property_value(
    type_schema: TypeSchema, key: Any, name: str, value: Any, reader: Reader
) -> Any:
    if (subject := type_schema.properties.get(name)) is None or value is None:
        return value
    if subject.kind.family != "media":
        return _value(subject, value)
    with suppress(TypeError, ValueError):
        if isinstance(value, str):  # A proposal keeps the whole reference.
            return subject.kind.annotation.parse(value, reader)
        media: type[Media] = subject.kind.annotation
        return media(PropertySource(type_schema.name, key, name), File(**value), reader)
    return value


def _value(subject: Property, value: Any) -> Any:
    """Decode a value or a key's placeholder. A value that does not fit is returned as it is."""
    if isinstance(value, dict) and subject.kind.comparable and "new_key" in value:
        return NewKey(**value)
    with suppress(ValueError):
        return subject.kind.base.check(value)
    return value
