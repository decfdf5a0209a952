"""A published function: its signature and docstring as a schema, and the checks that follow."""

import collections.abc
import inspect
import typing
from collections.abc import Callable, Iterator, Mapping
from types import NoneType
from typing import Annotated, Any, NotRequired

import docstring_parser
from pydantic import ConfigDict, Field, PydanticUserError, TypeAdapter, ValidationError, with_config
from pydantic_core import PydanticSerializationError
from typing_extensions import TypedDict

from functions.api import FunctionOptions
from ontology.client.backend import Backend
from ontology.edits import OntologyEdit, as_records, edit_records, from_records
from ontology.errors import InvalidValue, ProjectError, brief, listing, no_such
from ontology.values import faults, native, to_wire, wire_fallback

_CONFIG = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants")
_STREAMS = (
    collections.abc.Iterable,
    collections.abc.Iterator,
    collections.abc.Generator,
    collections.abc.AsyncIterable,
    collections.abc.AsyncIterator,
    collections.abc.AsyncGenerator,
)
Arguments = Mapping[str, Any]


class Function:
    def __init__(self, body: Callable[..., Any], options: FunctionOptions) -> None:
        self.body = body
        self.name: str = body.__name__
        self.api_name = options.api_name
        self.edits = options.edits
        self.doc = inspect.getdoc(body) or ""
        self.parameters = inspect.signature(body).parameters
        try:
            self._read_annotations(typing.get_type_hints(body, include_extras=True))
        except (NameError, AttributeError, PydanticUserError) as error:
            raise ProjectError(
                f"An annotation of the function {self.name} cannot be used: "
                f"{str(error).split('. ')[0]}. Use Python's basic types, dataclasses or object "
                "types, imported at the top of the module."
            ) from None

    def _read_annotations(self, hints: dict[str, Any]) -> None:
        returns = hints.pop("return")
        if typing.get_origin(returns) in _STREAMS:
            returns = list[typing.get_args(returns)[0]]  # type: ignore[misc]
        self.is_edit = typing.get_args(returns) == (OntologyEdit,) or self.edits is not None
        self._omitted = {
            name: None
            for name, hint in hints.items()
            if self.parameters[name].default is inspect.Parameter.empty
            and NoneType in typing.get_args(hint)
        }
        self._arguments = _adapter(dict(self._fields(hints)))
        self._result = _adapter({"result": Any if self.is_edit else returns})

    def _fields(self, hints: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        described = {p.arg_name: p.description for p in docstring_parser.parse(self.doc).params}
        for name, hint in hints.items():
            field = (
                Annotated[hint, Field(description=text)] if (text := described.get(name)) else hint
            )
            has_default = self.parameters[name].default is not inspect.Parameter.empty
            yield name, NotRequired[field] if has_default or name in self._omitted else field

    def input_schema(self) -> dict[str, Any]:
        schema = self._arguments.json_schema()
        schema["additionalProperties"] = False
        del schema["title"]
        for name, described in schema["properties"].items():
            described.pop("title", None)
            if isinstance(default := self.parameters[name].default, str | int | float):
                described["default"] = default
        return schema

    def encode_arguments(self, arguments: Arguments, backend: Backend) -> bytes:
        """Check what a caller gave, and put it in the form that a run takes."""
        for name in arguments.keys() - self.parameters.keys():
            raise InvalidValue(no_such(self.name, "parameter", name, self.parameters))
        try:
            checked = self._arguments.validate_python(dict(arguments), context={"backend": backend})
            return self._arguments.dump_json(checked, fallback=wire_fallback, warnings=False)
        except ValidationError as error:
            raise InvalidValue(
                f"{self.name} cannot take these parameters. {_listed(error)}. It takes: "
                f"{', '.join(map(_spelled, self.parameters.values())) or 'none'}."
            ) from None
        except PydanticSerializationError as error:
            raise InvalidValue(f"The parameters of {self.name} are not data: {error}.") from None

    def decode_arguments(self, encoded: bytes, backend: Backend) -> Arguments:
        return self._omitted | self._arguments.validate_json(encoded, context={"backend": backend})

    def encode_result(self, value: Any, backend: Backend) -> bytes:
        if self.is_edit and not isinstance(value, list | tuple):
            raise InvalidValue(
                f"{self.name} returned {brief(value)}, not a list of edits. "
                "End it with `return edits.get_edits()`."
            )
        if self.is_edit:
            return to_wire(as_records(value))
        try:
            context = {"backend": backend}
            checked = self._result.validate_python({"result": native(value)}, context=context)
            return self._result.dump_json(checked, fallback=wire_fallback, warnings=False)
        except (ValidationError, PydanticSerializationError) as error:
            raise self._bad_result(error, brief(value)) from None

    def decode_result(self, encoded: bytes, backend: Backend) -> Any:
        try:
            if self.is_edit:
                return from_records(edit_records.validate_json(encoded), backend.schema)
            return self._result.validate_json(encoded, context={"backend": backend})["result"]
        except ValidationError as error:
            raise self._bad_result(error, "a value") from None

    def _bad_result(self, error: Exception, value: str) -> InvalidValue:
        reason = _listed(error) if isinstance(error, ValidationError) else error
        return InvalidValue(
            f"{self.name} returned {value}, which does not fit its return annotation. {reason}. "
            "Change the value or the annotation."
        )


def _adapter(fields: dict[str, Any]) -> TypeAdapter[dict[str, Any]]:
    adapter = TypeAdapter(with_config(_CONFIG)(TypedDict("Fields", fields)))  # type: ignore[operator]
    adapter.rebuild(raise_errors=True)
    return adapter


def _listed(error: ValidationError) -> str:
    reasons = [f"{place}: {reason.rstrip('.')}" for place, reason in faults(error)]
    return listing(reasons, separator="; ").replace("Field required", "it is missing")


def _spelled(parameter: inspect.Parameter) -> str:
    return parameter.name + ("" if parameter.default is parameter.empty else " (optional)")
