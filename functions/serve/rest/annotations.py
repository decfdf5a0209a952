"""Finds the `Shape` of each property, parameter and result, from its Python type."""

import collections.abc
import enum
import typing
import uuid
from dataclasses import dataclass, fields, is_dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal

from pydantic import BaseModel

from functions import api
from functions.loading.function import Function
from functions.serve.rest import shapes
from functions.serve.rest.shapes import Scalar, Shape, Use
from ontology.client.object_set import ObjectSet
from ontology.schema.kinds import Kind
from ontology.schema.object_type import ObjectType

_SCALARS: dict[Any, Shape] = {
    str: Scalar("string"),
    uuid.UUID: Scalar("string"),
    bool: Scalar("boolean"),
    float: Scalar("double"),
    Decimal: Scalar("decimal"),
    date: Scalar("date"),
    datetime: Scalar("timestamp"),
    bytes: shapes.Binary(),
}
_AGGREGATIONS = (api.TwoDimensionalAggregation, api.ThreeDimensionalAggregation)


@cache
def stored_shape(kind: Kind) -> Shape:
    """Return the shape of a property of this kind."""
    if kind.element:
        return shapes.Array(stored_shape(kind.element))
    if kind.family == "enum":
        return Scalar("string")
    annotation = {"timestamp": datetime, "media": kind.annotation}.get(kind.family, kind.stored)
    return _ShapeFinder("property").shape(annotation)


@cache
def parameter_shapes(function: Function) -> shapes.Struct:
    """Return a function's parameters as the fields of one struct."""
    finder = _ShapeFinder("action" if function.is_edit else "query")
    return shapes.Struct({name: finder.shape(hint) for name, hint in function.hints.items()})


@cache
def result_shape(function: Function) -> Shape:
    """Return the shape of a query's result."""
    finder = _ShapeFinder("query")
    returns = function.returns
    if typing.get_origin(returns) not in _AGGREGATIONS:
        return finder.shape(returns)
    *keys, value = typing.get_args(returns)
    return shapes.Buckets(tuple(map(_bucket_key, keys)), _bucket_value(value))


def _bucket_key(annotation: Any) -> Shape:
    """Return the shape of the keys of an aggregation's buckets."""
    if typing.get_origin(annotation) is api.Range:
        return shapes.Span(_bucket_value(typing.get_args(annotation)[0]))
    if annotation in (str, bool):
        return _SCALARS[annotation]
    return Scalar("integer") if annotation in (int, api.Integer) else _bucket_value(annotation)


def _bucket_value(annotation: Any) -> Shape:
    """Return the shape of a bucket's value: a date, a timestamp, or else a double."""
    return _SCALARS[annotation if annotation in (date, datetime) else float]


@dataclass(frozen=True)
class _ShapeFinder:
    """Finds the shapes of annotations, for one use."""

    use: Use
    enclosing: tuple[type, ...] = ()
    """The structs around the current annotation, so that a recursive one is not followed."""

    def shape(self, annotation: Any) -> Shape:
        """Return an annotation's shape. One that Foundry cannot describe counts as any JSON."""
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if annotation == api.Long or (annotation is int and self.use == "property"):
            return Scalar("long")
        if origin in (Annotated, typing.Required, typing.NotRequired):
            return self.shape(arguments[0])
        if origin in (typing.Union, UnionType):
            return self._union(arguments)
        if origin is Literal:
            return self._union(tuple({type(each) for each in arguments}))
        cls = origin or annotation
        return self._of_class(cls, arguments) if isinstance(cls, type) else Shape()

    def _union(self, members: tuple[Any, ...]) -> Shape:
        """Return the shape of a union. With several members besides None, that is any JSON."""
        others = [each for each in members if each is not NoneType]
        inner = self.shape(others[0]) if len(others) == 1 else Shape()
        return shapes.Nullable(inner) if NoneType in members else inner

    def _of_class(self, cls: type, arguments: tuple[Any, ...]) -> Shape:
        if cls in (int, *_SCALARS):
            return _SCALARS.get(cls, Scalar("integer"))
        if issubclass(cls, enum.Enum):
            return self._union(tuple({type(each.value) for each in cls}))
        if issubclass(cls, ObjectType):
            return shapes.Object(cls._type, stored_shape(cls._type.key.kind))
        if issubclass(cls, ObjectSet):
            return shapes.Objects(cls._type)
        if issubclass(cls, api.Attachment):
            return shapes.AttachmentRid(self.use == "property")
        if issubclass(cls, api.Media):
            return shapes.MediaReference()
        hints = _fields_of(cls)
        if hints and cls not in self.enclosing:
            inner = replace(self, enclosing=(*self.enclosing, cls))
            return shapes.Struct({name: inner.shape(hint) for name, hint in hints.items()})
        return self._container(cls, arguments)

    def _container(self, cls: type, arguments: tuple[Any, ...]) -> Shape:
        """Return the shape of a mapping or a collection, or any JSON for another class."""
        if issubclass(cls, collections.abc.Mapping):
            is_typed = self.use == "query" and len(arguments) == 2
            return shapes.Map(*map(self.shape, arguments)) if is_typed else Shape()
        if cls is tuple and len({*arguments} - {...}) > 1:
            return shapes.Tuple(Shape(), tuple(map(self.shape, arguments)))
        if issubclass(cls, collections.abc.Collection):
            return shapes.Array(self._union(tuple({*arguments} - {...}) or (Any,)))
        return shapes.Nullable(Shape()) if cls in (NoneType, Any) else Shape()


def _fields_of(cls: type) -> dict[str, Any]:
    """Return the annotation of each field of a class, or nothing if it is not a struct."""
    if issubclass(cls, BaseModel):
        aliased = any(each.alias for each in cls.model_fields.values())
        return {} if aliased else {name: x.annotation for name, x in cls.model_fields.items()}
    if issubclass(cls, tuple):
        return {}
    hints = typing.get_type_hints(cls, include_extras=True)
    return {each.name: hints[each.name] for each in fields(cls)} if is_dataclass(cls) else hints
