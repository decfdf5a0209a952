"""The names that Foundry code imports from its SDK's runtime."""

from foundry_sdk_runtime.decorators import AllowBetaFeatures
from foundry_sdk_runtime.markings import Marking
from foundry_sdk_runtime.ontology_edit import ObjectLocator, OntologyEdit

__all__ = ["AllowBetaFeatures", "Marking", "ObjectLocator", "OntologyEdit"]
