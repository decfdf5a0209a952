from ontology_sdk.ontology import object_sets, objects

__all__ = ["object_sets", "objects"]
