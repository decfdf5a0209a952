"""Functions, actions and the sandbox that runs them. `Project` is the way in."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from functions.sdk_names import sdk_names as _sdk_names
from ontology.context import current_backend, current_registry

if TYPE_CHECKING:
    from functions.project import Project

__all__ = ["Project"]

# While no project is open, a script gets the nearest one.
current_backend.default = lambda: import_module("functions.project").nearest_backend()
current_registry.default = lambda: import_module("functions.loading.folder").nearest_registry()
_sdk_names.add_those_of_nearest_project()
sys.meta_path.insert(0, _sdk_names)


def __getattr__(name: str) -> object:
    if name != "Project":
        raise AttributeError(f"module 'functions' has no attribute {name!r}")
    return import_module("functions.project").Project
