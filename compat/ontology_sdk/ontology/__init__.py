from ontology_sdk.ontology import action_types, object_sets, objects, search

__all__ = ["action_types", "object_sets", "objects", "search"]
