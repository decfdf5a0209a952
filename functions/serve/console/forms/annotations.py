"""Chooses the field for each parameter and property, from its type."""

import collections.abc
import enum
import inspect
import json
import typing
from collections.abc import Callable, Iterable
from dataclasses import is_dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, RootModel
from pydantic_core import PydanticSerializationError

from functions.actions.editing import as_input
from functions.present.titles import label_of
from functions.serve.console.forms import scalars
from functions.serve.console.forms.containers import Map, OptionalStruct, Rows, Struct, Tuple
from functions.serve.console.forms.field import Field, Member
from functions.serve.console.forms.references import Files, Picker
from ontology.client.object_set import ObjectSet
from ontology.media import Media
from ontology.schema.kinds import Kind
from ontology.schema.object_type import ObjectType
from ontology.values import as_text, to_wire

NO_DEFAULT = inspect.Parameter.empty
_UNKNOWN_DEFAULT = object()
_LONG_TEXTS = {"body", "comment", "description", "message", "note", "notes", "reason", "text"}
"""A text whose name has one of these words gets a box of several lines."""
_YES_OR_NO = scalars.Choice(choices=((True, "Yes"), (False, "No")), nullable=True)
_SCALARS: dict[Any, Field] = {
    bool: scalars.Checkbox(),
    int: scalars.Integer(),
    float: scalars.Number(kind="float"),
    Decimal: scalars.Number(kind="decimal"),
    date: scalars.Date(),
    datetime: scalars.Timestamp(),
    AwareDatetime: scalars.Timestamp(),
    UUID: scalars.Uuid(),
    bytes: Files(as_bytes=True),
}


def member_for(name: str, field: Field, description: str | None, default: Any) -> Member:
    """Return a named field, filled in with its default if a form can show that."""
    if isinstance(field, scalars.Text) and _LONG_TEXTS.intersection(name.lower().split("_")):
        field = replace(field, is_long=True)
    member = Member(name, field, description or "", takes_none=field.nullable)
    if default is NO_DEFAULT:
        return member
    shown = None if isinstance(field, Files) else _as_json(default)
    field = optional(field) if shown is None else field
    return replace(member, field=field, default=shown, has_default=True)


def field_for(annotation: Any) -> Field:
    """Return the field for an annotation. What no other field can hold is typed as JSON."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (Annotated, typing.Required, typing.NotRequired):
        return field_for(arguments[0])
    others = tuple(each for each in arguments if each not in (None, NoneType))
    if origin in (typing.Union, UnionType, Literal) and others != arguments:
        rest = Literal if origin is Literal else typing.Union
        return optional(field_for(rest[others]) if others else scalars.Json())
    if origin is Literal:
        return _choice_of(arguments, _as_json)
    if origin in (typing.Union, UnionType):
        return _for_union(arguments)
    if isinstance(annotation, typing.NewType):
        return field_for(annotation.__supertype__)
    cls = origin or annotation
    return _for_class(cls, arguments) if isinstance(cls, type) else scalars.Json()


def field_for_kind(kind: Kind) -> Field:
    """Return the field for a property's kind."""
    if kind.element:
        return Rows(item=field_for_kind(kind.element))
    if kind.choices:
        return _choice_of(kind.choices, as_input)
    return field_for(kind.stored)


def optional(field: Field) -> Field:
    """Return a field like this one that may be left blank."""
    if isinstance(field, scalars.Checkbox):
        return _YES_OR_NO
    if isinstance(field, Struct):
        return OptionalStruct(item=field, nullable=True)
    return replace(field, nullable=True)


def _for_union(members: tuple[Any, ...]) -> Field:
    if all(typing.get_origin(each) is Literal for each in members):
        return _choice_of([x for each in members for x in typing.get_args(each)], _as_json)
    if all(each in (int, float, Decimal) for each in members):
        return _SCALARS[Decimal] if Decimal in members else scalars.Number(kind="int or float")
    return scalars.Json()


def _for_class(cls: type, arguments: tuple[Any, ...]) -> Field:
    if cls in _SCALARS:
        return _SCALARS[cls]
    if issubclass(cls, enum.Enum):
        return _choice_of(cls, _as_json)
    if issubclass(cls, str | time | timedelta | PurePath):
        return scalars.Text()
    if issubclass(cls, ObjectType | ObjectSet):
        return Picker(type=cls._type, many=issubclass(cls, ObjectSet))
    if issubclass(cls, Media):
        return Files()
    if issubclass(cls, RootModel):
        return field_for(cls.model_fields["root"].annotation)
    if issubclass(cls, BaseModel):
        return Struct(find_members=partial(_model_members, cls))
    if hasattr(cls, "__get_pydantic_core_schema__"):  # Such as an address or a URL.
        return scalars.Text() if cls.__module__.startswith("pydantic") else scalars.Json()
    if hints := _hints_of(cls, arguments):
        struct = Tuple if issubclass(cls, tuple) else Struct
        return struct(find_members=partial(_class_members, cls, hints))
    return _for_collection(cls, arguments)


def _for_collection(cls: type, arguments: tuple[Any, ...]) -> Field:
    if issubclass(cls, collections.abc.Mapping):
        key, value = arguments if len(arguments) == 2 else (str, Any)
        return Map(item=_tuple_of({"name": key, "value": value}))
    if cls is tuple and arguments and ... not in arguments:
        return _tuple_of({str(n): each for n, each in enumerate(arguments, 1)})
    if not issubclass(cls, collections.abc.Iterable):
        return scalars.Json(nullable=cls in (Any, object, NoneType))
    item = field_for(arguments[0] if arguments else Any)
    if isinstance(item, Picker | Files) and not (item.many or item.nullable):
        return replace(item, many=True)
    return Rows(item=item)


def _tuple_of(annotations: dict[str, Any]) -> Tuple:
    return Tuple(find_members=lambda: [Member(x, field_for(of)) for x, of in annotations.items()])


def _choice_of(values: Iterable[Any], as_json: Callable[[Any], Any]) -> Field:
    def label(value: Any) -> str:
        is_named = isinstance(value, enum.Enum) and not isinstance(value.value, str)
        return label_of(value.name.lower()) if is_named else as_text(value)

    return scalars.Choice(choices=tuple((as_json(each), label(each)) for each in values))


def _model_members(model: type[BaseModel]) -> list[Member]:
    return [
        member_for(
            each.validation_alias if isinstance(each.validation_alias, str) else name,
            field_for(each.annotation),
            each.description,
            NO_DEFAULT if each.is_required() else _known(each.default, each.default_factory),
        )
        for name, each in model.model_fields.items()
    ]


def _hints_of(cls: type, arguments: tuple[Any, ...]) -> dict[str, Any]:
    """Return the annotations of a class's fields, with its type variables filled in."""
    variables = dict(zip(getattr(cls, "__parameters__", ()), arguments, strict=False))

    def filled(hint: Any) -> Any:
        if isinstance(hint, typing.TypeVar):
            return variables.get(hint, Any)
        inner = getattr(hint, "__parameters__", ()) if typing.get_origin(hint) else ()
        return hint[tuple(map(filled, inner))] if inner else hint

    try:
        return {name: filled(hint) for name, hint in typing.get_type_hints(cls).items()}
    except NameError:  # Only pydantic can resolve a name that is local to a function.
        return {}


def _class_members(cls: type, hints: dict[str, Any]) -> list[Member]:
    defaults = _defaults_of(cls, hints)
    return [member_for(x, field_for(hints[x]), "", defaults[x]) for x in hints if x in defaults]


def _defaults_of(cls: Any, names: Iterable[str]) -> dict[str, Any]:
    """Return the default of each field that can be given. A plain class must be given them all."""
    if is_dataclass(cls) or issubclass(cls, tuple):
        return {name: each.default for name, each in inspect.signature(cls).parameters.items()}
    optional_keys = getattr(cls, "__optional_keys__", ())
    return {name: _UNKNOWN_DEFAULT if name in optional_keys else NO_DEFAULT for name in names}


def _known(default: Any, factory: object) -> Any:
    return _UNKNOWN_DEFAULT if factory else default


def _as_json(value: Any) -> Any:
    """Return a value as JSON data, or None if it has no such form."""
    try:
        return json.loads(to_wire(value))
    except (PydanticSerializationError, TypeError):
        return None
