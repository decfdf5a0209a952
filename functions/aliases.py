"""Values that differ between deployments: the `[aliases]` of `ontofn.toml`."""

from functions.api.absent import absent
from functions.context import current_aliases
from ontology.errors import UnknownName, no_such

__all__ = ["custom"]

[model] = absent("A model's alias", "model")


def custom(key: str) -> str:
    """Return the value of a key under `[aliases]`. Raise `UnknownName` if there is none."""
    aliases = current_aliases.get()
    if key not in aliases:
        raise UnknownName(no_such("[aliases] in ontofn.toml", "key", key, aliases))
    return aliases[key]
