"""The resolvers that `[dependencies]` can name.

Each gives a runner to a function's `depends_on`.
"""

from contextlib import AbstractContextManager, closing

from functions.execution.runners.in_process import InProcessCodeInterpreterResolver
from functions.execution.runners.interface import CodeRunner, Resolver
from functions.execution.runners.sandboxed import CodeSession, SandboxedCodeInterpreter
from functions.loading.config import DependencySettings
from ontology.errors import InvalidValue, no_such


class SandboxedCodeInterpreterResolver(Resolver):
    """Gives a `sandbox = false` function a `SandboxedCodeInterpreter`."""

    _runner = SandboxedCodeInterpreter


class CodeSessionResolver(Resolver):
    """Gives a `sandbox = false` function a `CodeSession` that lasts for one call."""

    _runner = CodeSession

    def for_one_call(self) -> AbstractContextManager[CodeRunner]:
        """Return a new session, which is closed when the function's call ends."""
        return closing(CodeSession(**self._properties))


_RESOLVERS = {each.__name__: each for each in Resolver.__subclasses__()}


def resolver_for(settings: DependencySettings) -> Resolver:
    """Return the resolver that an entry's `class_name` names, ignoring any module before it."""
    if (name := settings.class_name.rpartition(".")[2]) not in _RESOLVERS:
        raise InvalidValue(no_such("ontofn", "resolver", name, _RESOLVERS))
    return _RESOLVERS[name](**settings.properties)


def works_in_sandbox(settings: DependencySettings) -> bool:
    """Return whether a sandboxed function can have this dependency.

    A worker cannot start another worker, so only the in-process runner qualifies.
    """
    return settings.class_name.rpartition(".")[2] == InProcessCodeInterpreterResolver.__name__
