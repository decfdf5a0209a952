"""What all runners share."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, runtime_checkable

from pydantic import ValidationError

from ontology.errors import InvalidValue, no_such
from ontology.values import faults


@dataclass(frozen=True)
class CodeRunResult:
    success: bool
    error: str | None = None
    output: str = ""
    result: Any = None
    """The last expression's value or, if that is None, the variable named `result`."""


@runtime_checkable
class CodeRunner(Protocol):
    def run(self, code: str) -> CodeRunResult:
        """A failure of the code is a result, and is not raised."""


class Resolver:
    """Makes a runner from the `properties` of an entry under `[dependencies]`."""

    _runner: ClassVar[Callable[..., CodeRunner]]

    def __init__(self, **properties: Any) -> None:
        self._properties = properties
        known = inspect.signature(type(self)._runner).parameters
        for name in properties.keys() - known.keys():
            raise InvalidValue(no_such(type(self).__name__, "property", name, known))
        try:
            self.resolve()
        except ValidationError as error:
            raise InvalidValue(": ".join([type(self).__name__, *faults(error)[0]])) from None

    def resolve(self) -> CodeRunner:
        return type(self)._runner(**self._properties)

    def for_one_call(self) -> AbstractContextManager[CodeRunner]:
        """Return a runner that lasts for one call of a function."""
        return nullcontext(self.resolve())
