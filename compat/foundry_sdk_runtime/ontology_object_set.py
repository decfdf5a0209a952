from ontology.client.object_set import ObjectSet as OntologyObjectSet

__all__ = ["OntologyObjectSet"]
