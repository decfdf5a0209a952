"""One class for each object type."""

from ontology_sdk._per_type import per_type

__path__: list[str] = []  # It has a module for each type too.
__getattr__, __dir__ = per_type("", lambda type_schema: type_schema.cls)
