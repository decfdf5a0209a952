"""The definition of an agent's tool, and the options and arguments of a call to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import cleandoc
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from functions.loading.value_limits import check_parameters
from functions.tools.replies import Reply
from ontology.errors import InvalidValue, listing
from ontology.plan import Plan
from ontology.progress import Progress, ignore_progress
from ontology.values import validation_problems

if TYPE_CHECKING:
    from functions.project import Project

Effect = Literal["none", "adds files", "changes data"]


@dataclass(frozen=True)
class ToolOptions:
    """What an agent's tools may do."""

    propose: bool = False
    """Make a proposal of every action."""
    confirm: bool = False
    """Show each plan to the person, and commit it only on a yes."""
    outbox: Path | None = None
    """The folder that `export_files` writes to. Without one, that tool is not offered."""
    console_url: str | None = None
    """The console's address, for the link to a proposal."""


@dataclass(frozen=True)
class Call:
    """One call of a tool."""

    project: "Project"
    options: ToolOptions
    name: str
    arguments: Mapping[str, Any]
    is_cancelled: Callable[[], bool] = lambda: False
    progress: Progress = ignore_progress
    confirmed: Plan | None = field(default=None, repr=False)
    """The plan from an earlier attempt at this call, which the person has since agreed to."""

    @property
    def user(self) -> str | None:
        """The caller's name, or None for the owner."""
        return self.project.store.user_name


@dataclass(frozen=True)
class Definition:
    """A tool's name, description and schema, with the function that answers a call of it."""

    name: str
    description: str
    input_schema: Callable[[], dict[str, Any]]
    """Makes the JSON Schema on demand, since that takes longer than many calls do."""
    answer: Callable[[Call], Reply]
    effect: Effect


class Arguments(BaseModel):
    # The base of the built-in tools' arguments. A docstring here would go into their schemas.
    model_config = ConfigDict(extra="forbid")


_Given = TypeVar("_Given", bound=Arguments)


def built_in(
    model: type[_Given], effect: Effect = "none"
) -> Callable[[Callable[[Call, _Given], Reply]], Definition]:
    """Make a tool of a function, with its name, and its docstring as the description."""

    def define(answer: Callable[[Call, _Given], Reply]) -> Definition:
        return Definition(
            answer.__name__,
            " ".join(cleandoc(answer.__doc__ or "").splitlines()),
            lambda: _schema_of(model),
            lambda call: answer(call, _validated(model, call)),
            effect,
        )

    return define


def _schema_of(model: type[Arguments]) -> dict[str, Any]:
    schema = model.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        del part["title"]
    return schema


def _validated(model: type[_Given], call: Call) -> _Given:
    check_parameters(call.arguments)
    try:
        return model.model_validate(call.arguments)
    except ValidationError as error:
        found = listing([": ".join(fault) for fault in validation_problems(error)], separator="; ")
        takes = ", ".join(f"`{name}`" for name in model.model_fields)
        raise InvalidValue(f"{call.name} cannot take these: {found}. It takes {takes}.") from None
