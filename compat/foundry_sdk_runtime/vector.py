"""The other import path that Foundry code uses for `Vector`."""

from foundry_sdk_runtime.vectors import Vector

__all__ = ["Vector"]
