"""Provides the module that Foundry generates for each type, such as `objects.contract`."""

import re
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from functions.api.absent import absent
from ontology.context import current_registry
from ontology.schema.model import TypeSchema
from ontology.schema.names import snake_case
from ontology_sdk.ontology import search

_NAME = re.compile(r"ontology_sdk\.ontology\.(?:objects\.(\w+)|search\._(\w+)_object_type)")


class TypeModules(MetaPathFinder, Loader):
    """An import hook that creates the module for an object type when it is imported."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if _type_for(name) else None

    def exec_module(self, module: ModuleType) -> None:
        """Make the module look up each name when it is used, since all projects share it."""

        def find(name: str) -> Any:
            type_schema = None if name.startswith("_") else _type_for(module.__name__)
            members = {} if type_schema is None else _members(type_schema)
            if name not in members:
                raise AttributeError(name)
            return members[name]

        vars(module)["__getattr__"] = find


def _type_for(module: str) -> TypeSchema | None:
    """Return the current project's type that a module name refers to, or None."""
    match = _NAME.fullmatch(module)
    if match is None:
        return None
    types = current_registry.get().all()
    return next((each for each in types if snake_case(each.name) in match.groups()), None)


def _members(type_schema: TypeSchema) -> dict[str, Any]:
    """Return the names that a type's module exports, with their values."""
    structs = [cls for each in type_schema.properties.values() for cls in each.kind.classes]
    modifiers = absent("apply_modifiers", f"{type_schema.name}ApplyModifiers")
    searcher = f"{type_schema.name}ObjectType"
    members = {cls.__name__: cls for cls in (*structs, *modifiers, type_schema.cls)}
    return members | {searcher: getattr(search, searcher)}
