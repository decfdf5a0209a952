"""Exports the class of each object type, such as `Contract`."""

from ontology_sdk._per_type import per_type

__path__: list[str] = []  # Makes this a package, so that each type can have a submodule.
__getattr__, __dir__ = per_type("", lambda type_schema: type_schema.cls)
