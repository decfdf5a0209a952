"""Values that differ between deployments: the `[aliases]` of `ontofn.toml`."""

from collections.abc import Mapping
from importlib import import_module

from functions.api.absent import absent
from ontology.context import ContextValue
from ontology.errors import UnknownName, no_such

__all__ = ["custom"]

current_aliases: ContextValue[Mapping[str, str]] = ContextValue()
current_aliases.default = lambda: import_module("functions.loading.config").nearest().aliases
[model] = absent("A model's alias", "model")


def custom(key: str) -> str:
    if key not in (aliases := current_aliases.get()):
        raise UnknownName(no_such("[aliases] in ontofn.toml", "key", key, aliases))
    return aliases[key]
