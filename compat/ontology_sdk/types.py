"""The options and results of actions, at the import path of version 1 of Foundry's SDK."""

from foundry_sdk_runtime.types import (
    ActionConfig,
    ActionMode,
    ActionResponse,
    BatchActionConfig,
    ReturnEditsMode,
    ValidationResult,
)

__all__ = [
    "ActionConfig",
    "ActionMode",
    "ActionResponse",
    "BatchActionConfig",
    "ReturnEditsMode",
    "ValidationResult",
]
