"""Builds the kinds for arrays, structs and enums from the user's own annotations."""

import dataclasses
import enum
import re
import typing
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Json, PlainValidator, TypeAdapter
from pydantic_core import from_json
from typing_extensions import is_typeddict

from ontology.errors import listing
from ontology.media import Media
from ontology.schema.kinds import SCALARS, Kind
from ontology.values import to_wire

_NUL = re.compile(rb"(?<!\\)(\\\\)*\\u0000")


def is_structured(annotation: Any) -> bool:
    """Return whether an annotation is a list, a dict or a struct, and so is stored as JSON."""
    return (typing.get_origin(annotation) or annotation) in (list, dict) or _is_struct(annotation)


def kind_for(annotation: Any) -> Kind:
    """Return the kind for a value stored in JSON. Raise `TypeError` if JSON cannot hold it."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is list and arguments != (Any,):
        array = array_of(kind_for(arguments[0]))
        return dataclasses.replace(array, stored=Json[array.stored])  # type: ignore[name-defined,misc]
    if origin is Literal or (isinstance(annotation, type) and issubclass(annotation, enum.Enum)):
        return choice_of({json_value(each): each for each in arguments or annotation})
    return SCALARS.get(annotation) or _struct(annotation)


def array_of(element: Kind) -> Kind:
    """Return the kind for a list whose items are of the kind `element`."""
    inner = element.stored
    if element.family in ("array", "struct"):
        inner = typing.get_args(inner)[0]  # Only the outermost value is parsed from JSON text.
    return Kind(
        "array",
        f"list[{element.label}]",
        (list, tuple),
        list[Annotated[Any, PlainValidator(element.check)]],
        list[inner],  # type: ignore[valid-type]
        element=element,
        classes=element.classes,
    )


def choice_of(by_stored: dict[Any, Any]) -> Kind:
    """Return the kind for an enum or a `Literal`, given each choice by its stored value.

    As input, the kind accepts a choice itself, its JSON value, or an enum member's name.
    """
    choices = list(by_stored.values())
    members = [each for each in choices if isinstance(each, enum.Enum)]
    by_given = {each.name: each for each in members} | {json_value(each): each for each in choices}
    options = listing([repr(json_value(each)) for each in choices], 30)

    # In a list, a member is stored as its value's JSON, even if that is a tuple or a date.
    structured = [each for each in members if json_value(each) is not each.value]

    def chooser(table: dict[Any, Any]) -> object:
        def choose(value: object) -> object:
            if members and isinstance(value, type(members[0])):
                return value
            with suppress(KeyError, TypeError):
                return table[value]
            for member in structured:
                with suppress(TypeError):
                    if from_json(to_wire(member)) == value:
                        return member
            raise ValueError(f"it must be one of {options}")

        return Annotated[Any, PlainValidator(choose)]

    label = f"{type(members[0]).__name__}[{options}]" if members else f"Literal[{options}]"
    classes = tuple({type(each) for each in members})
    return Kind(
        "enum",
        label,
        (object,),
        chooser(by_given),
        chooser(by_stored),
        classes=classes,
        choices=tuple(choices),
    )


def _struct(annotation: Any) -> Kind:
    """Return the kind for a dataclass, a `TypedDict`, a pydantic model or a dict."""
    classes = tuple(dict.fromkeys(_classes_in(annotation, ())))
    adapter: TypeAdapter[Any] = TypeAdapter(annotation)

    def through_json(value: object) -> object:
        """Validate a value by encoding it as JSON and parsing it again.

        A dataclass does not check its own fields, and the result must equal what will later be read
        from the database.
        """
        try:
            encoded = to_wire(value)
        except TypeError as error:
            raise ValueError(error) from None
        from_json(encoded, allow_inf_nan=False)  # Raises ValueError for NaN and infinity.
        if _NUL.search(encoded):
            raise ValueError("text cannot hold the NUL character")
        return adapter.validate_json(encoded, strict=True, extra="forbid")

    checked = Annotated[Any, PlainValidator(through_json)]
    return Kind(
        "struct",
        _label(annotation),
        (object,),
        checked,
        Annotated[annotation, Json],
        classes=classes,
    )


def _classes_in(annotation: Any, outer: tuple[Any, ...]) -> typing.Iterator[type]:
    """Yield the struct classes in an annotation. Raise `TypeError` for bytes, a set or a file.

    `outer` holds the enclosing annotations, so that a recursive struct is visited only once.
    """
    if annotation in (bytes, set) or (
        isinstance(annotation, type) and issubclass(annotation, Media)
    ):
        raise TypeError(f"{annotation.__name__} cannot be inside an array or a struct")
    inner = typing.get_args(annotation)
    if _is_struct(annotation) and annotation not in outer:
        yield annotation
        inner = tuple(_fields(annotation).values())
    for each in inner:
        yield from _classes_in(each, (*outer, annotation))


def _is_struct(annotation: Any) -> bool:
    return isinstance(annotation, type) and (
        dataclasses.is_dataclass(annotation)
        or is_typeddict(annotation)
        or issubclass(annotation, BaseModel)
    )


def _fields(struct: Any) -> dict[str, Any]:
    if issubclass(struct, BaseModel):
        return {name: field.annotation for name, field in struct.model_fields.items()}
    return typing.get_type_hints(struct)


def _label(annotation: Any) -> str:
    if not _is_struct(annotation):
        return _short_name(annotation)
    fields = ", ".join(f"{name}: {_short_name(each)}" for name, each in _fields(annotation).items())
    return f"{annotation.__name__}({fields})"


def _short_name(annotation: Any) -> str:
    """Return an annotation as text, without module names."""
    text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    return re.sub(r"\w+\.", "", text)


def json_value(choice: object) -> object:
    """Return the JSON value for a choice: its value if that is text or a number, else its name."""
    value = choice.value if isinstance(choice, enum.Enum) else choice
    return value if isinstance(value, str | int | float) else getattr(choice, "name", value)
