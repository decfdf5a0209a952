"""The data layer: object types, queries, edits, and the store that commits them."""

from importlib import import_module
from typing import TYPE_CHECKING

from ontology.errors import OntologyError

if TYPE_CHECKING:
    from ontology.media import Attachment, Media
    from ontology.schema.grants import Grant
    from ontology.schema.object_type import ObjectType

__all__ = ["Attachment", "Grant", "Media", "ObjectType", "OntologyError"]

# Imported on first use, so that a command which needs no data does not wait for SQLAlchemy.
_HOMES = {
    "Attachment": "ontology.media",
    "Grant": "ontology.schema.grants",
    "Media": "ontology.media",
    "ObjectType": "ontology.schema.object_type",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontology' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
