"""A published function, with the schema that its signature and docstring define."""

import collections.abc
import inspect
import typing
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from types import NoneType, UnionType
from typing import Annotated, Any, NotRequired

import docstring_parser
from pydantic import Field, PydanticUserError, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from functions.api.publishing import FunctionOptions
from functions.loading.codec import Codec
from functions.loading.server_paths import without_server_paths
from functions.loading.tracebacks import describe_failure
from functions.loading.value_limits import check_parameters
from ontology.client.backend import Backend
from ontology.client.calls import Arguments
from ontology.edits import OntologyEdit, as_records, edit_records, from_records
from ontology.errors import (
    FunctionFailed,
    InvalidValue,
    OntologyError,
    ProjectError,
    Unsupported,
    brief,
    listing,
    no_such,
    unsupported,
)
from ontology.schema.model import TypeSchema
from ontology.schema.object_type import ObjectType
from ontology.values import native, to_wire, validation_problems, wire_fallback

_STREAMS = (
    collections.abc.Iterable,
    collections.abc.Iterator,
    collections.abc.Generator,
    collections.abc.AsyncIterable,
    collections.abc.AsyncIterator,
    collections.abc.AsyncGenerator,
)


class Function:
    """A function that has `@function`. It checks, encodes and decodes its arguments and result.

    Creating one raises `ProjectError` if an annotation cannot be used.
    """

    def __init__(self, body: Callable[..., Any], options: FunctionOptions) -> None:
        self.body = body
        self.name: str = body.__name__
        self.api_name = options.api_name
        self.edits = options.edits
        self.doc = inspect.getdoc(body) or ""
        documented = docstring_parser.parse(self.doc).params
        self.descriptions = {each.arg_name: each.description for each in documented}
        self.depends_on = options.depends_on
        self.source = _source_of(body)  # Read now, since the file may change later.
        declared = inspect.signature(body).parameters.items()
        self.parameters = {name: each for name, each in declared if name not in self.depends_on}
        self.unsupported = str(unsupported("sources=[...]")) if options.has_sources else None
        """Why the function cannot be called, if it uses a Foundry feature that ontofn lacks."""
        try:
            self._read_annotations(typing.get_type_hints(body, include_extras=True))
        except Unsupported as error:
            self.unsupported = str(error)
            self._read_annotations({"return": Any, **dict.fromkeys(self.parameters, Any)})
        except (NameError, AttributeError, SyntaxError, TypeError, PydanticUserError) as error:
            raise ProjectError(
                f"An annotation of the function {self.name} cannot be used: "
                f"{str(error).split('. ')[0]}. Use Python's basic types, dataclasses or object "
                "types, imported at the top of the module."
            ) from None

    def _read_annotations(self, hints: dict[str, Any]) -> None:
        """Build the codecs for the arguments and the result. A generator's result is a list."""
        returns = hints["return"]
        hints = {name: hint for name, hint in hints.items() if name in self.parameters}
        if typing.get_origin(returns) in _STREAMS:
            returns = list[typing.get_args(returns)[0]]  # type: ignore[misc]
        self.hints = hints
        self.returns = returns
        self.is_edit = typing.get_args(returns) == (OntologyEdit,) or self.edits is not None
        # A parameter that accepts None and has no default may be left out, and is then None.
        self._omitted = {
            name: None
            for name, hint in hints.items()
            if self.parameters[name].default is inspect.Parameter.empty
            and NoneType in typing.get_args(hint)
        }
        self._arguments = Codec(dict(self._fields(hints)))
        self._result = Codec({"result": Any if self.is_edit else returns}, already_built=True)

    def _fields(self, hints: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        """Yield each parameter's name and annotation, with its description and optionality."""
        for name, hint in hints.items():
            text = self.descriptions.get(name)
            field = Annotated[hint, Field(description=text)] if text else hint
            has_default = self.parameters[name].default is not inspect.Parameter.empty
            yield name, NotRequired[field] if has_default or name in self._omitted else field

    @property
    def required(self) -> dict[str, bool]:
        """For each parameter, whether a caller must give it."""
        return {
            name: each.default is each.empty and name not in self._omitted
            for name, each in self.parameters.items()
        }

    @property
    def object_parameters(self) -> dict[str, TypeSchema]:
        """The type of each parameter that takes a single object, which may be optional."""
        choices = {name: _choices(hint) for name, hint in self.hints.items()}
        return {
            name: each._type
            for name, kinds in choices.items()
            for each in kinds
            if isinstance(each, type) and issubclass(each, ObjectType)
        }

    def input_schema(self) -> dict[str, Any]:
        """Return the JSON Schema of the function's parameters."""
        schema = self._arguments.json_schema()
        schema["additionalProperties"] = False
        del schema["title"]
        for name, property_schema in schema["properties"].items():
            property_schema.pop("title", None)
            if isinstance(default := self.parameters[name].default, str | int | float):
                property_schema["default"] = default
        return schema

    def encode_arguments(self, arguments: Arguments) -> bytes:
        """Return arguments as JSON. Raise `InvalidValue` for an unknown name or a non-JSON value.

        Their types are checked by `decode_arguments`, where the function runs, because checking
        them can run the user's code.
        """
        if self.unsupported:
            raise Unsupported(f"{self.name} cannot be called. {self.unsupported}")
        check_parameters(arguments)
        for name in arguments:
            if name not in self.parameters:
                raise InvalidValue(no_such(self.name, "parameter", name, self.parameters))
        try:
            return to_json(dict(arguments), fallback=_sendable, bytes_mode="base64")
        except (PydanticSerializationError, TypeError) as error:
            raise InvalidValue(f"The parameters of {self.name} are not data: {error}.") from None

    def decode_arguments(self, encoded: bytes, backend: Backend) -> Arguments:
        """Return the arguments that JSON holds. Raise `InvalidValue` if they do not fit."""
        takes = ", ".join(map(_describe_parameter, self.parameters.values())) or "none"
        what = f"{self.name} cannot take these parameters"
        with _translating_errors(what, f"It takes: {takes}", blame=True):
            return self._omitted | self._arguments.decode(encoded, backend)

    def encode_result(self, value: Any, backend: Backend) -> bytes:
        """Return the function's value as JSON. Raise `InvalidValue` if it does not fit."""
        if self.is_edit and not isinstance(value, list | tuple):
            raise InvalidValue(
                f"{self.name} returned {brief(value)}, not a list of edits. "
                "End it with `return edits.get_edits()`."
            )
        with self._checking_result(brief(value)):
            if self.is_edit:
                return to_wire(as_records(value))
            return self._result.encode({"result": native(value)}, backend)

    def decode_result(self, encoded: bytes, backend: Backend) -> Any:
        """Return the value, or for an edit function the edits, that `encode_result` encoded."""
        with self._checking_result("a value"):
            if self.is_edit:
                return from_records(edit_records.validate_json(encoded), backend.schema)
            return self._result.decode(encoded, backend)["result"]

    def _checking_result(self, value: str) -> AbstractContextManager[None]:
        return _translating_errors(
            f"{self.name} returned {value}, which does not fit its return annotation",
            "Change the value or the annotation",
            blame=False,
        )


def _source_of(body: Callable[..., Any]) -> str | None:
    with suppress(OSError, TypeError, SyntaxError):
        return inspect.getsource(body)
    return None


def _sendable(value: Any) -> Any:
    """Convert a value that pydantic cannot serialise.

    A plain class's instance becomes its fields.
    """
    try:
        return wire_fallback(value)
    except TypeError:
        if hints := typing.get_type_hints(type(value)):
            return {name: getattr(value, name) for name in hints}
        raise


@contextmanager
def _translating_errors(what: str, mend: str, *, blame: bool) -> Iterator[None]:
    """Turn a validation failure in the block into an `InvalidValue` that says `what` and `mend`.

    With `blame`, the error names the fields at fault as the call's parameters.
    """
    try:
        yield
    except ValidationError as error:
        fields = (
            {place.partition(".")[0] for place, _ in validation_problems(error)} if blame else set()
        )
        raise InvalidValue(f"{what}. {_list_faults(error)}. {mend}.").blaming(fields) from None
    except PydanticSerializationError as error:
        raise InvalidValue(f"{what}. {error}. {mend}.") from None
    except OntologyError as error:
        if not blame:
            error.blaming(())
        raise
    except Exception as error:  # From the user's own __init__ or validator.
        raise FunctionFailed(describe_failure(error)) from None


def _list_faults(error: ValidationError) -> str:
    """Join pydantic's faults into one sentence, in plainer words."""
    reasons = [
        f"{place}: {reason}".removeprefix(": ").rstrip(".")
        for place, reason in validation_problems(error)
    ]
    text = without_server_paths(listing(reasons, separator="; "))  # A validator may name a file.
    text = text.replace("Field required", "it is missing")
    return text.replace("Unexpected keyword argument", "there is no such field")


def _describe_parameter(parameter: inspect.Parameter) -> str:
    return parameter.name + ("" if parameter.default is parameter.empty else " (optional)")


def _choices(hint: Any) -> tuple[Any, ...]:
    """Return the members of a union or an `Annotated`, or else just the annotation."""
    is_wrapped = typing.get_origin(hint) in (typing.Union, UnionType, Annotated)
    return typing.get_args(hint) if is_wrapped else (hint,)
