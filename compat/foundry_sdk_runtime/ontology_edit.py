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
