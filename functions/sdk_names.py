"""Lets `ontology_sdk` be imported under the names that a project gives it in `sdk_names`."""

import sys
import tomllib
from contextlib import suppress
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from functions.folders import FILENAME, find_project
from ontology.errors import ProjectError

_SDK = "ontology_sdk"
OUR_PACKAGES = {_SDK, "foundry_sdk_runtime", "functions", "ontology"}


class SdkNames(MetaPathFinder, Loader):
    """A project's names come first, even if the package that Foundry generated is installed."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def add_those_of_nearest_project(self) -> None:
        """For a script that opens none. Loading the project will report any fault in the file."""
        with suppress(ProjectError, OSError, ValueError, TypeError):
            settings = tomllib.loads((find_project() / FILENAME).read_text("utf-8-sig"))
            self.names.update(filter(is_free_module_name, settings.get("sdk_names", ())))

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in self.names:
            return None
        return ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        _, dot, rest = module.__name__.partition(".")
        sys.modules[module.__name__] = import_module(_SDK + dot + rest)


def is_free_module_name(name: str) -> bool:
    """Whether a module of this name would hide none of Python's or ours."""
    return name not in OUR_PACKAGES and name not in sys.stdlib_module_names


sdk_names = SdkNames()
