"""Stands in for the SDK that Foundry generates for an ontology, using the current project."""

import sys

from foundry_sdk_runtime.auth import ConfidentialClientAuth, Config, UserTokenAuth
from functions.api.absent import absent
from ontology_sdk import ontology
from ontology_sdk._client import FoundryClient
from ontology_sdk._type_modules import TypeModules

__all__ = ["ConfidentialClientAuth", "Config", "FoundryClient", "UserTokenAuth", "ontology"]

[WriteableClient] = absent("Staged writes", "WriteableClient")
[ScenarioClient] = absent("A scenario", "ScenarioClient")

sys.meta_path.append(TypeModules())
