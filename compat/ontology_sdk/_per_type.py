"""Support for modules that export one name for each object type of the current project."""

from collections.abc import Callable
from typing import Any

from ontology.context import current_registry
from ontology.schema.model import TypeSchema


def per_type(
    suffix: str, build: Callable[[TypeSchema], object]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Return the `__getattr__` and `__dir__` functions of a module with a name for each type.

    Each name is a type's name followed by `suffix`, and its value is `build(type_schema)`.
    """

    def names() -> list[str]:
        return [type_schema.name + suffix for type_schema in current_registry.get().all()]

    def find(name: str) -> Any:
        if name == "__all__":
            return names()
        if name.startswith("_") or not name.endswith(suffix):
            raise AttributeError(name)
        return build(current_registry.get().find(name.removesuffix(suffix)))

    return find, names
