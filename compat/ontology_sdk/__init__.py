"""The package that Foundry generates for an ontology. Here it resolves to the current project."""

import functions  # noqa: F401  (lets a script find the nearest project)
from ontology.client.foundry_client import FoundryClient
from ontology_sdk import ontology

__all__ = ["FoundryClient", "ontology"]
