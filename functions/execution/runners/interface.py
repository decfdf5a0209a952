"""The interface of a runner, its result, and the base class of resolvers."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, runtime_checkable

from pydantic import ValidationError

from ontology.errors import InvalidValue, no_such
from ontology.values import validation_problems


@dataclass(frozen=True)
class CodeRunResult:
    """What running a piece of code gave: whether it succeeded, its error, output and result."""

    success: bool
    """Whether the code ran to its end."""
    error: str | None = None
    """The traceback, or another reason for the failure."""
    output: str = ""
    """What the code printed."""
    result: Any = None
    """The last expression's value or, if that is None, the variable named `result`."""


@runtime_checkable
class CodeRunner(Protocol):
    """Anything that runs Python source and returns a `CodeRunResult`."""

    def run(self, code: str) -> CodeRunResult:
        """Run code, and return its result. A failure of the code is returned, and not raised."""


class Resolver:
    """Makes a runner from the `properties` of an entry under `[dependencies]`."""

    _runner: ClassVar[Callable[..., CodeRunner]]

    def __init__(self, **properties: Any) -> None:
        self._properties = properties
        known = inspect.signature(type(self)._runner).parameters
        for name in properties:
            if name not in known:
                raise InvalidValue(no_such(type(self).__name__, "property", name, known))
        try:
            self.resolve()
        except ValidationError as error:
            name, reason = validation_problems(error)[0]
            raise InvalidValue(f"{type(self).__name__}: {name}: {reason}") from None

    def resolve(self) -> CodeRunner:
        """Return a new runner, with the entry's `properties` as its arguments."""
        return type(self)._runner(**self._properties)

    def for_one_call(self) -> AbstractContextManager[CodeRunner]:
        """Return a runner that lasts for one call of a function."""
        return nullcontext(self.resolve())
