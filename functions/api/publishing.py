"""The `@function` decorator, which publishes a function, and the checks of its options."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from ontology.errors import OntologyError, ProjectError, brief, no_such
from ontology.schema.object_type import ObjectType

_OPTIONS = ["api_name", "beta", "depends_on", "edits"]
F = TypeVar("F", bound=Callable[..., Any])


class UserFacingError(OntologyError):
    """Raise this in a function, and its caller sees the message with no traceback."""

    def __init__(self, message: str) -> None:
        super().__init__(message)


@dataclass(frozen=True)
class OntologyLinkType:
    """Names a link that a function may change, in `@function(edits=[...])`."""

    object_type: type[ObjectType]
    """The type that has the link."""
    link_api_name: str
    """The link's name on that type."""

    def __str__(self) -> str:
        return f"{self.object_type.__name__}.{self.link_api_name}"


Editables = Sequence[type[ObjectType] | OntologyLinkType]


@dataclass(frozen=True)
class FunctionOptions:
    """The checked options of `@function`, which are kept in the function's `__ontofn__`."""

    api_name: str | None
    edits: frozenset[str] | None
    has_sources: bool
    depends_on: tuple[str, ...]


@overload
def function(body: F, /) -> F: ...
@overload
def function(
    *,
    api_name: str | None = None,
    edits: Editables | None = None,
    beta: bool = False,
    sources: Sequence[str] = (),
    depends_on: Sequence[str] = (),
) -> Callable[[F], F]: ...
def function(
    body: F | None = None,
    /,
    *,
    api_name: str | None = None,
    edits: Editables | None = None,
    beta: bool = False,
    sources: Sequence[str] = (),
    depends_on: Sequence[str] = (),
    **others: object,
) -> F | Callable[[F], F]:
    """Publish a function as a query and a tool, or as an action if it returns edits.

    The function stays a plain callable.

    Args:
        api_name: Its name as a query, in lowerCamelCase.
        edits: The only object types that its action may change.
        beta: Accepted for compatibility with Foundry, and ignored.
        sources: Not supported. Calling a function that has sources raises `Unsupported`.
        depends_on: Parameters that are given the `[dependencies]` of the same names.
    """
    if others:
        raise ProjectError(no_such("@function", "option", next(iter(others)), _OPTIONS))
    options = FunctionOptions(
        _checked_api_name(api_name), _type_names(edits), bool(sources), tuple(depends_on)
    )

    def publish(body: F) -> F:
        _require_annotations(body, options.depends_on)
        vars(body)["__ontofn__"] = options
        return body

    return publish if body is None else publish(body)


def _checked_api_name(name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"[a-z][A-Za-z0-9]{0,98}", name):
        raise ProjectError(f"api_name={name!r} must be lowerCamelCase, and under 100 characters.")
    return name


def _type_names(edits: Editables | None) -> frozenset[str] | None:
    """Return the names of the types and links in `edits=`.

    Raise `ProjectError` for other values.
    """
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


def _require_annotations(body: Callable[..., Any], injected: Sequence[str]) -> None:
    """Raise `ProjectError` unless a function is fully annotated and takes parameters by name.

    Parameters in `injected` must exist, and need no annotation.
    """
    if not callable(body):
        raise ProjectError(f"@function takes its options by name, not {brief(body)} by position.")
    signature = inspect.signature(body)
    for name in injected:
        if name not in signature.parameters:
            raise ProjectError(
                f"{body.__name__} depends on {name!r}, and needs a parameter of that name."
            )
    for name, parameter in signature.parameters.items():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise ProjectError(
                f"{body.__name__} is called with named parameters, so it cannot take "
                f"{parameter.kind.description} ones. Declare {name} as a plain parameter."
            )
        if parameter.annotation is parameter.empty and name not in injected:
            raise ProjectError(
                f"The parameter {name} of {body.__name__} has no type annotation. "
                f"Add one, as in `{name}: str`."
            )
    if signature.return_annotation is signature.empty:
        raise ProjectError(
            f"{body.__name__} has no return annotation. Add one, as in `-> str`, or "
            "`-> list[OntologyEdit]` for an edit function."
        )
