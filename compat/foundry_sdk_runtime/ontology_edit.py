"""The classes for edits, at the import path that Foundry code uses."""

from ontology.edits import (
    AddLink,
    AddObject,
    DeleteObject,
    ModifyObject,
    ObjectLocator,
    OntologyEdit,
    RemoveLink,
)

__all__ = [
    "AddLink",
    "AddObject",
    "DeleteObject",
    "ModifyObject",
    "ObjectLocator",
    "OntologyEdit",
    "RemoveLink",
]
