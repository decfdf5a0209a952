"""Foundry's `Marking`, which can be imported but raises `Unsupported` when used."""

from functions.api.absent import absent

[Marking] = absent("A marking", "Marking")
