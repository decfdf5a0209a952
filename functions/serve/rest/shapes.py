"""Types as Foundry describes them, and their values as Foundry's JSON spells them."""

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
"""Foundry describes a type a little differently for each."""
ReadSet = Callable[[Any], Any]
"""Gives the object set that some JSON defines."""


class Shape:
    """By itself, the shape of any JSON. Foundry has no name for that but an empty struct."""

    def data_type(self, use: Use) -> Json:
        return {"type": "struct", "structFieldTypes" if use == "property" else "fields": []}

    def sent(self, value: Any) -> Any:
        """`value` is not None."""
        return to_json_data(value, object_as_key)

    def received(self, data: Any, read_set: ReadSet) -> Any:
        """What does not fit is passed on, for the check that knows how to say so."""
        return data


@dataclass(frozen=True)
class Scalar(Shape):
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
        is_whole = isinstance(data, str) and re.fullmatch(r"-?[0-9]{1,30}", data)
        return int(data) if is_whole and self.name in ("long", "integer") else data


class Binary(Shape):
    def data_type(self, use: Use) -> Json:
        return {"type": "string"}


@dataclass(frozen=True)
class Nullable(Shape):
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
    element: Shape

    def data_type(self, use: Use) -> Json:
        data_type = {"type": "array", "subType": self.element.data_type(use)}
        return data_type | {"reducers": []} if use == "property" else data_type

    def sent(self, value: Any) -> Any:
        return [sent(self.element, each) for each in value]

    def received(self, data: Any, read_set: ReadSet) -> Any:
        if not isinstance(data, list):
            return data
        return [self.element.received(each, read_set) for each in data]


@dataclass(frozen=True)
class Tuple(Array):
    """Foundry has none, so it is described as an array."""

    members: tuple[Shape, ...]

    def sent(self, value: Any) -> Any:
        return [*map(sent, self.members, value)]


@dataclass(frozen=True)
class Map(Shape):
    key: Shape
    value: Shape

    def data_type(self, use: Use) -> Json:
        key, value = self.key.data_type(use), self.value.data_type(use)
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
    type: TypeSchema

    def data_type(self, use: Use) -> Json:
        return _of_type("objectSet", self.type)

    def sent(self, value: Any) -> Any:
        return value._as_wire()

    def received(self, data: Any, read_set: ReadSet) -> Any:
        return read_set(data)._as_wire() if isinstance(data, dict) else data


class MediaReference(Shape):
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
        key, value = self.keys[0].data_type(use), inner.data_type(use)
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
    end: Shape

    def data_type(self, use: Use) -> Json:
        return {"type": "range", "subType": self.end.data_type(use)}

    def sent(self, value: Any) -> Any:
        return {"startValue": sent(self.end, value.min), "endValue": sent(self.end, value.max)}


def sent(shape: Shape, value: Any) -> Any:
    return None if value is None else shape.sent(value)


def rid_for(kind: str, *names: str) -> str:
    """Stable, since it is made of names. Those that a rid cannot hold are spelled in hex."""
    spelled = (name if name.isascii() else name.encode().hex() for name in names)
    return f"ri.ontology.main.{kind}.{'.'.join(spelled)}"


def _of_type(kind: str, type_schema: TypeSchema) -> Json:
    return {"type": kind, "objectApiName": type_schema.name, "objectTypeApiName": type_schema.name}


def _field(name: str, shape: Shape, use: Use) -> Json:
    name, data_type = camel_case(name), shape.data_type(use)
    if use == "property":
        return {"apiName": name, "rid": rid_for("struct-field", name), "dataType": data_type}
    if use == "query":
        return {"name": name, "fieldType": data_type}
    required = not isinstance(shape, Nullable)
    return {"name": name, "fieldType": _inside_a_struct(data_type), "required": required}


def _inside_a_struct(data_type: Json) -> Json:
    """There, an action's types have yet another spelling."""
    if data_type["type"] == "array":
        return {"type": "array", "itemType": _inside_a_struct(data_type["subType"])}
    return {"type": "string"} if data_type["type"] == "attachment" else data_type
