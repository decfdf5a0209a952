"""Exports an object set class for each object type, such as `ContractObjectSet`."""

from ontology.client.object_set import object_set_class
from ontology_sdk._per_type import per_type

__getattr__, __dir__ = per_type("ObjectSet", object_set_class)
