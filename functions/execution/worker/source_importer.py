"""Imports a project's modules from text, so that the sandbox needs no access to its folder."""

from collections.abc import Iterable
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from functions.execution.invocation.snippets import remember_source
from functions.loading.code import Source


class SourceImporter(MetaPathFinder, Loader):
    """An import hook that finds and runs the modules whose source the host has sent."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = {source.module: source for source in sources}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if (source := self._sources.get(name)) is None:
            return None
        spec = ModuleSpec(name, self, origin=source.path, is_package=source.is_package)
        spec.has_location = bool(source.path)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        source = self._sources[module.__name__]
        remember_source(source.path, source.text)
        exec(compile(source.text, source.path, "exec"), vars(module))
