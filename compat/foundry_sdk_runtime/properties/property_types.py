"""Foundry's vector property, which can be imported but raises `Unsupported` when used."""

from functions.api.absent import absent

[VectorObjectTypeProperty] = absent("A vector", "VectorObjectTypeProperty")
