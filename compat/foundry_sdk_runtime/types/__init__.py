"""The options and results of `client.ontology.actions` and `batch_actions`."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class ActionMode(StrEnum):
    """Whether to apply an action, or only to check that it would succeed."""

    VALIDATE_AND_EXECUTE = "VALIDATE_AND_EXECUTE"
    VALIDATE_ONLY = "VALIDATE_ONLY"


class ReturnEditsMode(StrEnum):
    """Whether an action's response lists its edits. The two `ALL` modes give the same list."""

    ALL = "ALL"
    ALL_V2_WITH_DELETIONS = "ALL_V2_WITH_DELETIONS"
    NONE = "NONE"


class ValidationResult(StrEnum):
    """Whether an action, or one of its parameters, passed validation."""

    VALID = "VALID"
    INVALID = "INVALID"


@dataclass(frozen=True)
class ActionConfig:
    """The options for one call of an action, passed as `action_config`."""

    mode: ActionMode | None = ActionMode.VALIDATE_AND_EXECUTE
    """Whether to apply the action or only validate it. None applies it."""
    return_edits: ReturnEditsMode | None = ReturnEditsMode.NONE
    """Whether the response lists the edits that were applied."""

    def __post_init__(self) -> None:
        if self.mode:
            ActionMode(self.mode)  # Raises for a misspelt mode, which would apply the action.


@dataclass(frozen=True)
class BatchActionConfig:
    """The options for a call of `batch_actions`, passed as `batch_action_config`."""

    return_edits: ReturnEditsMode | None = ReturnEditsMode.NONE
    """Whether the response lists the edits that were applied."""


@dataclass(frozen=True)
class SubmissionCriteriaEvaluation:
    """The reason that an action failed validation, in `configured_failure_message`."""

    result: ValidationResult
    configured_failure_message: str


@dataclass(frozen=True)
class ParameterEvaluationResult:
    """Whether one parameter is valid and is required. `evaluated_constraints` is always empty."""

    result: ValidationResult
    evaluated_constraints: list[Any]
    required: bool


@dataclass(frozen=True)
class Validation:
    """The result of validating an action."""

    result: ValidationResult
    """Whether the action is valid as a whole."""
    submission_criteria: list[SubmissionCriteriaEvaluation]
    """One entry with the error's message if the action is invalid, and otherwise empty."""
    parameters: dict[str, ParameterEvaluationResult]
    """The result for each of the action's parameters, by name."""

    @property
    def validation_result(self) -> ValidationResult:
        """Another name for `result`."""
        return self.result


@dataclass(frozen=True)
class ObjectEdit:
    """A change to one object. Its `type` is "addObject", "modifyObject" or "deleteObject"."""

    type: str
    primary_key: Any
    object_type: str


@dataclass(frozen=True)
class LinkSideObject:
    """The object at one end of a `LinkEdit`."""

    primary_key: Any
    object_type: str


@dataclass(frozen=True)
class LinkEdit:
    """A change to one many-to-many link. Its `type` is "addLink" or "deleteLink"."""

    type: str
    link_type_api_name_ato_b: str
    link_type_api_name_bto_a: str
    a_side_object: LinkSideObject
    b_side_object: LinkSideObject


@dataclass(frozen=True)
class ObjectEdits:
    """The edits that an action applied, and the number of each kind."""

    edits: list[ObjectEdit | LinkEdit]
    added_object_count: int
    modified_objects_count: int
    deleted_objects_count: int
    added_links_count: int
    deleted_links_count: int
    type: str = "edits"


@dataclass(frozen=True)
class SyncApplyActionResponse:
    """The result of calling an action through `client.ontology.actions`."""

    validation: Validation
    """Whether the action was valid. An invalid action applies nothing."""
    edits: ObjectEdits | None = None
    """The edits, if the action was applied and `return_edits` asked for them, or else None."""


@dataclass(frozen=True)
class BatchApplyActionResponse:
    """The result of calling an action through `client.ontology.batch_actions`."""

    edits: ObjectEdits | None = None
    """The edits that were applied, if `return_edits` asked for them, or else None."""


ActionResponse = SyncApplyActionResponse
BatchActionResponse = BatchApplyActionResponse
