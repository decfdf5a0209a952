"""What `[dependencies]` can give to a function that names it in `depends_on`."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any, ClassVar

from pydantic import ValidationError

from functions.execution.runners.in_process import InProcessCodeInterpreter
from functions.execution.runners.interface import CodeRunner
from functions.execution.runners.sandboxed import CodeSession, SandboxedCodeInterpreter
from functions.loading.config import DependencySettings
from ontology.errors import InvalidValue, no_such
from ontology.values import faults


class _Resolver:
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


class InProcessCodeInterpreterResolver(_Resolver):
    _runner = InProcessCodeInterpreter


class SandboxedCodeInterpreterResolver(_Resolver):
    _runner = SandboxedCodeInterpreter


class CodeSessionResolver(_Resolver):
    """The session lasts for one call of the function."""

    _runner = CodeSession


_RESOLVERS = {each.__name__: each for each in _Resolver.__subclasses__()}


def resolver_for(settings: DependencySettings) -> _Resolver:
    """A module's path before the name is ignored."""
    if (name := settings.class_name.rpartition(".")[2]) not in _RESOLVERS:
        raise InvalidValue(no_such("ontofn", "resolver", name, _RESOLVERS))
    return _RESOLVERS[name](**settings.properties)


def fits_sandbox(settings: DependencySettings) -> bool:
    return settings.class_name.rpartition(".")[2] == InProcessCodeInterpreterResolver.__name__


@contextmanager
def resolved(
    names: Sequence[str], configured: Mapping[str, DependencySettings]
) -> Iterator[dict[str, CodeRunner]]:
    with ExitStack() as sessions:
        runners = {name: resolver_for(configured[name]).resolve() for name in names}
        for runner in runners.values():
            if isinstance(runner, CodeSession):
                sessions.enter_context(closing(runner))
        yield runners
