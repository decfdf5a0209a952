"""What `[dependencies]` can give to a function that names it in `depends_on`."""

from contextlib import AbstractContextManager, closing

from functions.execution.runners.in_process import InProcessCodeInterpreterResolver
from functions.execution.runners.interface import CodeRunner, Resolver
from functions.execution.runners.sandboxed import CodeSession, SandboxedCodeInterpreter
from functions.loading.config import DependencySettings
from ontology.errors import InvalidValue, no_such


class SandboxedCodeInterpreterResolver(Resolver):
    _runner = SandboxedCodeInterpreter


class CodeSessionResolver(Resolver):
    """The session lasts for one call of the function."""

    _runner = CodeSession

    def for_one_call(self) -> AbstractContextManager[CodeRunner]:
        return closing(CodeSession(**self._properties))


_RESOLVERS = {each.__name__: each for each in Resolver.__subclasses__()}


def resolver_for(settings: DependencySettings) -> Resolver:
    """A module's path before the name is ignored."""
    if (name := settings.class_name.rpartition(".")[2]) not in _RESOLVERS:
        raise InvalidValue(no_such("ontofn", "resolver", name, _RESOLVERS))
    return _RESOLVERS[name](**settings.properties)


def fits_sandbox(settings: DependencySettings) -> bool:
    return settings.class_name.rpartition(".")[2] == InProcessCodeInterpreterResolver.__name__
