"""Foundry's `Vector`, which can be imported but raises `Unsupported` when used."""

from functions.api.absent import absent

[Vector] = absent("A vector", "Vector")
