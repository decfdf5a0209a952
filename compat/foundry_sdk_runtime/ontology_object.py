"""`ObjectType`, under the name that Foundry code uses."""

from ontology.schema.object_type import ObjectType as OntologyObject

__all__ = ["OntologyObject"]
