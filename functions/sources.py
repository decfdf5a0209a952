"""A stand-in for Foundry's external sources, which ontofn lacks.

To reach an external system, use a function that is set `sandbox = false`.
"""

from functions.api.absent import absent

[get_source] = absent("A source", "get_source")
