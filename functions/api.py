"""What the author of a function imports: `@function`, and the names of Foundry's types."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any, Optional, TypeVar, overload

from annotated_types import Interval

from ontology.edits import OntologyEdit
from ontology.errors import OntologyError, ProjectError, brief, no_such
from ontology.media import Media
from ontology.schema.object_type import ObjectType

__all__ = [
    "Array",
    "Binary",
    "Boolean",
    "Byte",
    "Date",
    "Double",
    "Float",
    "Integer",
    "Long",
    "Map",
    "Media",
    "OntologyEdit",
    "OntologyLinkType",
    "Optional",
    "Set",
    "Short",
    "String",
    "Timestamp",
    "UserFacingError",
    "function",
]

String = str
Binary = bytes
Boolean = bool
Date = date
Timestamp = datetime
Byte = Annotated[int, Interval(ge=-(2**7), lt=2**7)]
Short = Annotated[int, Interval(ge=-(2**15), lt=2**15)]
Integer = Annotated[int, Interval(ge=-(2**31), lt=2**31)]
Long = Annotated[int, Interval(ge=-(2**63), lt=2**63)]
Float = float
Double = float
Array = list
Map = dict
Set = set

F = TypeVar("F", bound=Callable[..., Any])


class UserFacingError(OntologyError):
    """Raise this in a function, and its caller sees the message with no traceback."""

    def __init__(self, message: str) -> None:
        super().__init__(message)


@dataclass(frozen=True)
class OntologyLinkType:
    """In `edits=`, a link that the function may change."""

    object_type: type[ObjectType]
    link_api_name: str

    def __str__(self) -> str:
        return f"{self.object_type.__name__}.{self.link_api_name}"


Editables = Sequence[type[ObjectType] | OntologyLinkType]


@dataclass(frozen=True)
class FunctionOptions:
    api_name: str | None
    edits: frozenset[str] | None


@overload
def function(body: F, /) -> F: ...
@overload
def function(
    *,
    api_name: str | None = None,
    edits: Editables | None = None,
    beta: bool = False,
) -> Callable[[F], F]: ...
def function(
    body: F | None = None,
    /,
    *,
    api_name: str | None = None,
    edits: Editables | None = None,
    beta: bool = False,
    **others: object,
) -> F | Callable[[F], F]:
    """Publish a function. It stays a plain callable.

    Args:
        api_name: Its name as a query, in lowerCamelCase.
        edits: The only object types that its action may change.
        beta: Accepted for Foundry's sake. No feature depends on it.
    """
    for option in others:
        raise ProjectError(no_such("@function", "option", option, ["api_name", "beta", "edits"]))
    options = FunctionOptions(_checked_api_name(api_name), _type_names(edits))

    def publish(body: F) -> F:
        _require_annotations(body)
        vars(body)["__ontofn__"] = options
        return body

    return publish if body is None else publish(body)


def _checked_api_name(name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"[a-z][A-Za-z0-9]{0,98}", name):
        raise ProjectError(f"api_name={name!r} must be lowerCamelCase, and under 100 characters.")
    return name


def _type_names(edits: Editables | None) -> frozenset[str] | None:
    if edits is None:
        return None
    if not isinstance(edits, list | tuple | set) or not all(
        isinstance(each, OntologyLinkType)
        or (isinstance(each, type) and issubclass(each, ObjectType))
        for each in edits
    ):
        raise ProjectError(
            f"edits={brief(edits)} must be a list of object types: edits=[Contract]."
        )
    return frozenset(each.__name__ if isinstance(each, type) else str(each) for each in edits)


def _require_annotations(body: Callable[..., Any]) -> None:
    if not callable(body):
        raise ProjectError(f"@function takes its options by name, not {brief(body)} by position.")
    signature = inspect.signature(body)
    for name, parameter in signature.parameters.items():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise ProjectError(
                f"{body.__name__} is called with named parameters, so it cannot take "
                f"{parameter.kind.description} ones. Declare {name} as a plain parameter."
            )
        if parameter.annotation is parameter.empty:
            raise ProjectError(
                f"The parameter {name} of {body.__name__} has no type annotation. "
                f"Add one, as in `{name}: str`."
            )
    if signature.return_annotation is signature.empty:
        raise ProjectError(
            f"{body.__name__} has no return annotation. Add one, as in `-> str`, or "
            "`-> list[OntologyEdit]` for an edit function."
        )
