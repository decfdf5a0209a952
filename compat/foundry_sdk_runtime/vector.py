from foundry_sdk_runtime.vectors import Vector

__all__ = ["Vector"]
