"""What applying an action takes and returns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class ActionMode(StrEnum):
    VALIDATE_AND_EXECUTE = "VALIDATE_AND_EXECUTE"
    VALIDATE_ONLY = "VALIDATE_ONLY"


class ReturnEditsMode(StrEnum):
    ALL = "ALL"
    ALL_V2_WITH_DELETIONS = "ALL_V2_WITH_DELETIONS"
    NONE = "NONE"


class ValidationResult(StrEnum):
    VALID = "VALID"
    INVALID = "INVALID"


@dataclass(frozen=True)
class ActionConfig:
    mode: ActionMode | None = ActionMode.VALIDATE_AND_EXECUTE
    return_edits: ReturnEditsMode | None = ReturnEditsMode.NONE

    def __post_init__(self) -> None:
        ActionMode(self.mode or ActionMode.VALIDATE_ONLY)  # A misspelt one must not execute.


@dataclass(frozen=True)
class BatchActionConfig:
    return_edits: ReturnEditsMode | None = ReturnEditsMode.NONE


@dataclass(frozen=True)
class SubmissionCriteriaEvaluation:
    result: ValidationResult
    configured_failure_message: str


@dataclass(frozen=True)
class ParameterEvaluationResult:
    result: ValidationResult
    evaluated_constraints: list[Any]
    required: bool


@dataclass(frozen=True)
class Validation:
    result: ValidationResult
    submission_criteria: list[SubmissionCriteriaEvaluation]
    parameters: dict[str, ParameterEvaluationResult]

    @property
    def validation_result(self) -> ValidationResult:
        return self.result


@dataclass(frozen=True)
class ObjectEdit:
    type: str
    primary_key: Any
    object_type: str


@dataclass(frozen=True)
class LinkSideObject:
    primary_key: Any
    object_type: str


@dataclass(frozen=True)
class LinkEdit:
    type: str
    link_type_api_name_ato_b: str
    link_type_api_name_bto_a: str
    a_side_object: LinkSideObject
    b_side_object: LinkSideObject


@dataclass(frozen=True)
class ObjectEdits:
    edits: list[ObjectEdit | LinkEdit]
    added_object_count: int
    modified_objects_count: int
    deleted_objects_count: int
    added_links_count: int
    deleted_links_count: int
    type: str = "edits"


@dataclass(frozen=True)
class SyncApplyActionResponse:
    validation: Validation
    edits: ObjectEdits | None = None


@dataclass(frozen=True)
class BatchApplyActionResponse:
    edits: ObjectEdits | None = None


ActionResponse = SyncApplyActionResponse
BatchActionResponse = BatchApplyActionResponse
