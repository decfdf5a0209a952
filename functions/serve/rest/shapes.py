"""Shapes: how Foundry describes each type, and how its JSON spells the values of that type."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC
from decimal import Decimal
from typing import Any, Literal

from functions.present.json_data import object_as_key, to_json_data
from functions.serve.routing import Json
from ontology.errors import InvalidValue, brief
from ontology.media import Media
from ontology.schema.model import TypeSchema
from ontology.schema.names import camel_case
from ontology.values import as_text

Use = Literal["property", "action", "query"]
"""Where a type is used. Foundry describes the same type a little differently in each place."""
ReadSet = Callable[[Any], Any]
"""A function that returns the object set which some JSON defines."""


class Shape:
    """The base class of shapes. Used by itself, it stands for any JSON.

    Foundry has no type for that, so it is described as an empty struct.
    """

    def data_type(self, use: Use) -> Json:
        """Return Foundry's description of the type, for metadata."""
        return {"type": "struct", "structFieldTypes" if use == "property" else "fields": []}

    def sent(self, value: Any) -> Any:
        """Return Foundry's JSON for a value, which must not be None."""
        return to_json_data(value, object_as_key)

    def received(self, data: Any, read_set: ReadSet) -> Any:
        """Return Foundry's JSON for a value in the form that ontofn's own validation takes.

        Data that do not fit are returned unchanged, so that the validation can say what is wrong.
        """
        return data


@dataclass(frozen=True)
class Scalar(Shape):
    """A number, a text, a boolean, a date or a time. `name` is Foundry's name for the type."""

    name: str

    def data_type(self, use: Use) -> Json:
        return {"type": "string" if (self.name, use) == ("decimal", "query") else self.name}

    def sent(self, value: Any) -> Any:
        if self.name == "decimal":
            number = Decimal(value)  # Written out, 1e999999999 would fill the memory.
            return format(number, "f" if abs(number.adjusted()) <= 1000 else "e")
        if self.name == "timestamp" and value.tzinfo:
            value = value.astimezone(UTC)
        return as_text(value) if self.name in ("long", "string") else super().sent(value)

    def received(self, data: Any, read_set: ReadSet) -> Any:
        if self.name in ("long", "integer") and isinstance(data, str):
            return int(data) if re.fullmatch(r"-?[0-9]{1,30}", data) else data
        return data


class Binary(Shape):
    """Bytes, which are described and sent as text."""

    def data_type(self, use: Use) -> Json:
        return {"type": "string"}


@dataclass(frozen=True)
class Nullable(Shape):
    """A value of the inner shape, or None."""

    inner: Shape

    def data_type(self, use: Use) -> Json:
        inner = self.inner.data_type(use)
        union = {"type": "union", "unionTypes": [inner, {"type": "null"}]}
        return union if use == "query" else inner

    def sent(self, value: Any) -> Any:
        return self.inner.sent(value)

    def received(self, data: Any, read_set: ReadSet) -> Any:
        return None if data is None else self.inner.received(data, read_set)


@dataclass(frozen=True)
class Array(Shape):
    """A collection whose elements have one shape."""

    element: Shape

    def data_type(self, use: Use) -> Json:
        data_type: Json = {"type": "array", "subType": self.element.data_type(use)}
        if use == "property":
            data_type["reducers"] = []
        return data_type

    def sent(self, value: Any) -> Any:
        return [sent(self.element, each) for each in value]

    def received(self, data: Any, read_set: ReadSet) -> Any:
        if not isinstance(data, list):
            return data
        return [self.element.received(each, read_set) for each in data]


@dataclass(frozen=True)
class Tuple(Array):
    """A tuple whose members differ in shape. Foundry has none, so it is described as an array."""

    members: tuple[Shape, ...]

    def sent(self, value: Any) -> Any:
        return [*map(sent, self.members, value)]


@dataclass(frozen=True)
class Map(Shape):
    """A mapping, which is sent as a list of keys and values."""

    key: Shape
    value: Shape

    def data_type(self, use: Use) -> Json:
        key = self.key.data_type(use)
        value = self.value.data_type(use)
        return {"type": "entrySet", "keyType": key, "valueType": value}

    def sent(self, value: Any) -> Any:
        return [{"key": sent(self.key, k), "value": sent(self.value, x)} for k, x in value.items()]

    def received(self, data: Any, read_set: ReadSet) -> Any:
        if isinstance(data, list) and all(isinstance(x, dict) and "key" in x for x in data):
            data = {as_text(each["key"]): each.get("value") for each in data}
        if not isinstance(data, dict):
            return data
        return {key: self.value.received(each, read_set) for key, each in data.items()}


@dataclass(frozen=True)
class Struct(Shape):
    """A record whose fields are sent under their camelCase names."""

    fields: Mapping[str, Shape]

    def data_type(self, use: Use) -> Json:
        key = "structFieldTypes" if use == "property" else "fields"
        return {"type": "struct", key: [_field(*each, use) for each in self.fields.items()]}

    def sent(self, value: Any) -> Any:
        read = value.get if isinstance(value, Mapping) else lambda name: getattr(value, name)
        values = ((name, shape, read(name)) for name, shape in self.fields.items())
        return {camel_case(name): shape.sent(x) for name, shape, x in values if x is not None}

    def received(self, data: Any, read_set: ReadSet) -> Any:
        if not isinstance(data, dict):
            return data
        names = {camel_case(name): name for name in self.fields}
        given: Json = {names.get(name, str(name)): each for name, each in data.items()}
        if len(given) < len(data):
            raise InvalidValue(f"A field is given in two spellings, among {brief([*data])}.")
        return {n: self.fields.get(n, Shape()).received(x, read_set) for n, x in given.items()}


@dataclass(frozen=True)
class Object(Shape):
    """An object, which is sent as its key."""

    type: TypeSchema
    key: Shape

    def data_type(self, use: Use) -> Json:
        return _of_type("object", self.type)

    def sent(self, value: Any) -> Any:
        return self.key.sent(value.get_primary_key())

    def received(self, data: Any, read_set: ReadSet) -> Any:
        return self.key.received(data, read_set)


@dataclass(frozen=True)
class Objects(Shape):
    """An object set. It is sent as its rid, and received as a rid or as a definition."""

    type: TypeSchema

    def data_type(self, use: Use) -> Json:
        return _of_type("objectSet", self.type)

    def sent(self, value: Any) -> Any:
        return value._as_wire()

    def received(self, data: Any, read_set: ReadSet) -> Any:
        return read_set(data)._as_wire() if isinstance(data, dict) else data


class MediaReference(Shape):
    """A file, as Foundry refers to media."""

    def data_type(self, use: Use) -> Json:
        return {"type": "mediaReference"}

    def sent(self, value: Media) -> Any:
        item = value.get_media_reference().reference.media_set_view_item
        fields = {camel_case(name): each for name, each in vars(item).items() if each}
        reference = {"type": "mediaSetViewItem", "mediaSetViewItem": fields}
        return {"mimeType": value.file.media_type, "reference": reference}

    def received(self, data: Any, read_set: ReadSet) -> Any:
        match data:
            case {"reference": {"mediaSetViewItem": {"mediaItemRid": rid}}}:
                return rid
        return data


@dataclass(frozen=True)
class AttachmentRid(Shape):
    """A file, as Foundry refers to an attachment: by its rid, which a property wraps in a dict."""

    in_property: bool

    def data_type(self, use: Use) -> Json:
        return {"type": "attachment"}

    def sent(self, value: Media) -> Any:
        return {"rid": value.rid} if self.in_property else value.rid


@dataclass(frozen=True)
class Buckets(Shape):
    """A two- or three-dimensional aggregation, which only a query can return."""

    keys: tuple[Shape, ...]
    value: Shape

    def data_type(self, use: Use) -> Json:
        name = "twoDimensionalAggregation" if len(self.keys) == 1 else "threeDimensionalAggregation"
        inner = Buckets(self.keys[1:], self.value) if self.keys[1:] else self.value
        key = self.keys[0].data_type(use)
        value = inner.data_type(use)
        return {"type": name, "keyType": key, "valueType": value}

    def sent(self, value: Any) -> Any:
        def group(bucket: Any) -> Json:
            key = {"key": sent(self.keys[0], bucket.key)}
            if self.keys[1:]:
                return key | Buckets(self.keys[1:], self.value).sent(bucket)  # type: ignore[no-any-return]
            return key | {"value": sent(self.value, bucket.value)}

        return {"groups": list(map(group, value.buckets))}


@dataclass(frozen=True)
class Span(Shape):
    """A range of values, as the key of an aggregation's bucket."""

    end: Shape

    def data_type(self, use: Use) -> Json:
        return {"type": "range", "subType": self.end.data_type(use)}

    def sent(self, value: Any) -> Any:
        return {"startValue": sent(self.end, value.min), "endValue": sent(self.end, value.max)}


def sent(shape: Shape, value: Any) -> Any:
    """Return Foundry's JSON for a value of this shape, which may be None."""
    return None if value is None else shape.sent(value)


def rid_for(kind: str, *names: str) -> str:
    """Return the rid of a part of the ontology.

    It is made of names, so it is the same on every server. A name that is not ASCII is spelled in
    hex.
    """
    parts = (name if name.isascii() else name.encode().hex() for name in names)
    return f"ri.ontology.main.{kind}.{'.'.join(parts)}"


def _of_type(kind: str, type_schema: TypeSchema) -> Json:
    """Return Foundry's description of an object, or a set of objects, of this type."""
    return {"type": kind, "objectApiName": type_schema.name, "objectTypeApiName": type_schema.name}


def _field(name: str, shape: Shape, use: Use) -> Json:
    """Return Foundry's description of one field of a struct."""
    name = camel_case(name)
    data_type = shape.data_type(use)
    if use == "property":
        return {"apiName": name, "rid": rid_for("struct-field", name), "dataType": data_type}
    if use == "query":
        return {"name": name, "fieldType": data_type}
    required = not isinstance(shape, Nullable)
    return {"name": name, "fieldType": _inside_a_struct(data_type), "required": required}


def _inside_a_struct(data_type: Json) -> Json:
    """Return an action's data type as Foundry spells it inside a struct, which differs."""
    if data_type["type"] == "array":
        return {"type": "array", "itemType": _inside_a_struct(data_type["subType"])}
    return {"type": "string"} if data_type["type"] == "attachment" else data_type
