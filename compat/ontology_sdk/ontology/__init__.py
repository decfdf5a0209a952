"""The modules that export names for the current project's object types and actions."""

from ontology_sdk.ontology import action_types, object_sets, objects, search

__all__ = ["action_types", "object_sets", "objects", "search"]
