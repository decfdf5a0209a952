"""Foundry's connections to external systems. Use a `sandbox = false` function instead."""

from functions.api.absent import absent

[get_source] = absent("A source", "get_source")
