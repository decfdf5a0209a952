"""Where version 1 of the SDK had these."""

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
