"""Foundry's token variable, which can be imported but raises `Unsupported` when used."""

from functions.api.absent import absent

[FOUNDRY_TOKEN] = absent("Foundry's platform API", "FOUNDRY_TOKEN")
