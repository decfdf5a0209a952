"""`ObjectSet`, under the name that Foundry code uses."""

from ontology.client.object_set import ObjectSet as OntologyObjectSet

__all__ = ["OntologyObjectSet"]
