from ontology.schema.object_type import ObjectType as OntologyObject

__all__ = ["OntologyObject"]
