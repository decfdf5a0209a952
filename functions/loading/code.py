"""Imports a project's modules into a registry of their own, in the host and in the sandbox."""

import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from types import ModuleType

from functions.api.publishing import FunctionOptions
from functions.context import current_aliases, current_folder
from functions.loading.config import CodeSettings
from functions.loading.function import Function
from functions.loading.tracebacks import describe_failure
from functions.sdk_names import is_free_module_name, sdk_names
from ontology.context import current_registry
from ontology.errors import ProjectError
from ontology.schema.model import Schema
from ontology.schema.registry import Registry


@dataclass(frozen=True)
class Source:
    """The text of one of a project's modules, which the host sends to the sandbox."""

    module: str
    path: str
    text: str
    is_package: bool


class ProjectCode:
    """Imports a project's modules as they are needed, and finds their types and functions.

    `importing` returns a context manager in which the project's modules can be imported.
    """

    def __init__(
        self,
        settings: CodeSettings,
        registry: Registry,
        folder: Path | None,
        importing: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self.settings = settings
        self.modules = settings.modules
        self.registry = registry
        self._folder = folder
        self._pending = list(settings.modules)
        self._importing = importing
        registry.load_more = self._import_next
        sdk_names.names.update(filter(is_free_module_name, settings.sdk_names))

    def schema(self) -> Schema:
        """Import the remaining modules, and return the object types. No more can then be added."""
        self.registry.all()
        with self._importing():
            return self.registry.seal()

    def functions(self) -> dict[str, Function]:
        """Return the functions that the project's modules publish, by name."""
        self.schema()
        with self._importing(), self.as_current():
            return functions_in([sys.modules[name] for name in self.modules])

    @contextmanager
    def as_current(self, *, shared: bool = False) -> Iterator[None]:
        """Make this project's types, aliases and folder the current ones inside the block."""
        with (
            current_registry.set_to(self.registry, shared=shared),
            current_aliases.set_to(self.settings.aliases, shared=shared),
            current_folder.set_to(self._folder, shared=shared),
        ):
            yield

    def _import_next(self) -> bool:
        """Import the next listed module. Return False if none was left."""
        if not self._pending:
            return False
        name = self._pending.pop(0)
        with self._importing(), self.as_current():
            try:
                importlib.import_module(name)
            except _BrokenModule:
                raise
            except (Exception, SystemExit) as error:
                raise _BrokenModule(
                    f"The module {name} cannot be imported. Mend it, and try again.\n"
                    + describe_failure(error)
                ) from None
        return True


class _BrokenModule(ProjectError):
    """A module failed to import. A module that was importing it passes this error on unchanged."""


def functions_in(modules: list[ModuleType]) -> dict[str, Function]:
    """Return the functions that these modules publish, by name."""
    found: dict[str, Function] = {}
    for body, options in chain.from_iterable(map(_published, modules)):
        known = found.get(body.__name__)
        if known is None:
            found[body.__name__] = Function(body, options)
        elif known.body is not body:
            raise ProjectError(
                f"The function {known.name} is defined in both {known.body.__module__} and "
                f"{body.__module__}. Rename one."
            )
    _check_api_names(list(found.values()))
    return found


def _published(module: ModuleType) -> Iterator[tuple[Callable[..., object], FunctionOptions]]:
    """Yield each function in a module that has `@function`, with its options."""
    for value in list(vars(module).values()):
        attributes = getattr(value, "__dict__", {}) if callable(value) else {}
        if isinstance(options := attributes.get("__ontofn__"), FunctionOptions):
            yield value, options


def _check_api_names(published: list[Function]) -> None:
    """Raise `ProjectError` if two functions have the same `api_name`."""
    owners: dict[str, str] = {}
    for each in published:
        if each.api_name and owners.setdefault(each.api_name, each.name) != each.name:
            raise ProjectError(
                f"{owners[each.api_name]} and {each.name} share api_name={each.api_name!r}. "
                "Change one."
            )
