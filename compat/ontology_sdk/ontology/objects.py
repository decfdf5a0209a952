"""One class for each object type."""

from ontology_sdk._per_type import per_type

__getattr__, __dir__ = per_type("", lambda described: described.cls)
