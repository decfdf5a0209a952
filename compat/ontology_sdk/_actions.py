"""`client.ontology.actions` and `client.ontology.batch_actions`, which apply actions by name."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from foundry_sdk_runtime import types
from foundry_sdk_runtime.types import ActionMode, ReturnEditsMode, ValidationResult
from functions.api import UserFacingError
from ontology.errors import InvalidEdits, InvalidValue, NotPermitted, OntologyError, brief
from ontology.plan import Change, link_of
from ontology.schema.model import Schema
from ontology_sdk._by_name import ByName, naming_errors, without_empty
from ontology_sdk.ontology.action_types import BatchRequest

_EDIT_TYPES = {
    "create": "addObject",
    "edit": "modifyObject",
    "delete": "deleteObject",
    "link": "addLink",
    "unlink": "deleteLink",
}


class Actions(ByName):
    """Has one method for each of the project's actions. This is `client.ontology.actions`.

    Each method takes the action's parameters by name and an optional `action_config`, and returns a
    `SyncApplyActionResponse`.
    """

    _noun = "action"

    def _names(self) -> Collection[str]:
        return self._backend().calls.actions()

    def _call(
        self, name: str, /, action_config: types.ActionConfig | None = None, **named: Any
    ) -> types.SyncApplyActionResponse:
        """Apply or validate an action.

        As in Foundry, a failed validation is returned, not raised.
        """
        backend = self._backend()
        config = action_config or types.ActionConfig()
        if not isinstance(config, types.ActionConfig):
            raise InvalidValue(f"The action {name} takes its parameters by name, as in x=1.")
        required = backend.calls.actions()[name]
        apply = config.mode != ActionMode.VALIDATE_ONLY
        invalid = (NotPermitted,) if apply else (NotPermitted, UserFacingError, InvalidEdits)
        try:
            with naming_errors():
                changes = backend.calls.run_action(name, [without_empty(named)], apply=apply)
        except OntologyError as error:
            if not (error.parameters or isinstance(error, invalid)):
                raise
            return types.SyncApplyActionResponse(_validation(required, error))
        edits = _edits(changes, backend.schema, config.return_edits) if apply else None
        return types.SyncApplyActionResponse(_validation(required, None), edits)


class BatchActions(Actions):
    """Has one method for each action. This is `client.ontology.batch_actions`.

    Each method runs its action once for each of `requests`, applies all the edits in one
    transaction, and returns a `BatchApplyActionResponse`.
    """

    def _call(  # type: ignore[override]
        self,
        name: str,
        /,
        batch_action_config: types.BatchActionConfig | None = None,
        requests: Iterable[BatchRequest] | None = None,
    ) -> types.BatchApplyActionResponse:
        backend = self._backend()
        config = batch_action_config or types.BatchActionConfig()
        listed = list(requests or ())
        if requests is None or not all(isinstance(each, BatchRequest) for each in listed):
            raise InvalidValue(
                f"A batch takes requests=[...BatchRequest(x=1)], not {brief(requests)}. Import "
                "that class from ontology_sdk.ontology.action_types."
            )
        with naming_errors():
            changes = backend.calls.run_action(
                name, [without_empty(vars(each)) for each in listed], apply=True
            )
        return types.BatchApplyActionResponse(_edits(changes, backend.schema, config.return_edits))


def _validation(required: Mapping[str, bool], error: OntologyError | None) -> types.Validation:
    """Return Foundry's validation result for an action that raised `error`, or that succeeded."""
    valid, invalid = ValidationResult.VALID, ValidationResult.INVALID
    faulty = error.parameters if error else ()
    parameters = {
        name: types.ParameterEvaluationResult(invalid if name in faulty else valid, [], each)
        for name, each in required.items()
    }
    criteria = [types.SubmissionCriteriaEvaluation(invalid, error.message)] if error else []
    return types.Validation(invalid if error else valid, criteria, parameters)


def _edits(
    changes: Sequence[Change], schema: Schema, mode: ReturnEditsMode | None
) -> types.ObjectEdits | None:
    """Return the changes in Foundry's shape, or None if `mode` does not ask for them."""
    if mode in (None, ReturnEditsMode.NONE):
        return None
    counts: Counter[str] = Counter(change.kind for change in changes)
    edits = [_edit(change, schema) for change in changes]
    return types.ObjectEdits(
        edits,
        added_object_count=counts["create"],
        modified_objects_count=counts["edit"],
        deleted_objects_count=counts["delete"],
        added_links_count=counts["link"],
        deleted_links_count=counts["unlink"],
    )


def _edit(change: Change, schema: Schema) -> types.ObjectEdit | types.LinkEdit:
    if not change.is_link:
        return types.ObjectEdit(_EDIT_TYPES[change.kind], change.key, change.type)
    link, (key, target_key) = link_of(change, schema)
    return types.LinkEdit(
        _EDIT_TYPES[change.kind],
        link.api_name,
        (link.reverse or link).api_name,
        types.LinkSideObject(key, link.source.name),
        types.LinkSideObject(target_key, link.target.name),
    )
