"""Foundry's v2 ontology routes, and ours for what Foundry's API lacks."""
