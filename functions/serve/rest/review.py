"""Our own routes, for what Foundry's API lacks. They answer as the command line's `--json` does."""

from typing import Annotated

from fastapi import Query
from pydantic import AfterValidator

from functions.actions.submission import SubmitOptions
from functions.present.json_data import to_json_data
from functions.present.text import as_json, head_as_json
from functions.serve.caller import CurrentCaller
from functions.serve.rest.calls import (
    OPERATION_PREFIX,
    Call,
    IdempotencyKey,
    arguments_for,
    blaming_parameters,
)
from functions.serve.routing import Json, Message, Segment, in_read_pool, in_run_pool, router_for
from functions.serve.site import log_of
from ontology.errors import InvalidValue

router = router_for("Preview, proposals and history", "/api/ontofn/v1")
Id = Annotated[Segment, AfterValidator(lambda id: id.removeprefix(OPERATION_PREFIX))]


class Approval(Message):
    anyway: bool = False


class Rejection(Message):
    reason: str


@router.post("/actions/{action}/preview")
@in_run_pool
def preview(caller: CurrentCaller, action: Segment, asked: Call) -> Json:
    """Each old and new value. Nothing is applied."""
    function = caller.action_named(action)
    arguments = arguments_for(caller, function, asked)
    with blaming_parameters(function, [arguments]):
        return as_json(caller.project.preview(function.name, arguments))


@router.get("/proposals")
@in_read_pool
def list_proposals(caller: CurrentCaller, all: bool = False) -> Json:
    """Those that wait, or all."""
    with log_of(caller.project) as log:
        return {"data": [*map(head_as_json, log.proposals(pending_only=not all))]}


@router.get("/proposals/{id}")
@router.get("/history/{id}")
@in_read_pool
def get_entry(caller: CurrentCaller, id: Id) -> Json:
    with log_of(caller.project) as log:
        return to_json_data(log.entry(id))  # type: ignore[no-any-return]


@router.post("/proposals/{id}/approve")
@in_run_pool
def approve(caller: CurrentCaller, id: Segment, asked: Approval | None = None) -> Json:
    return as_json(caller.project.approve(id, anyway=bool(asked and asked.anyway)))


@router.post("/proposals/{id}/reject")
@in_run_pool
def reject(caller: CurrentCaller, id: Segment, asked: Rejection) -> Json:
    caller.project.reject(id, asked.reason)
    return {"id": id, "status": "rejected", "reason": asked.reason}


@router.get("/history")
@in_read_pool
def list_history(
    caller: CurrentCaller,
    user: str | None = None,
    action: str | None = None,
    type: str | None = None,
    key: str | None = None,
    before: Annotated[str | None, Query(description="The last id of the page before.")] = None,
    limit: Annotated[int, Query(gt=0, le=1000)] = 50,
) -> Json:
    """The applied actions, the latest first."""
    target = None
    if type is not None:
        type_schema = caller.type_named(type)
        target = type_schema.name, None if key is None else type_schema.key.spelled(key)
    elif key is not None:
        raise InvalidValue("A `key` needs its `type`.")
    name = caller.actions[action].name if action in caller.actions else action
    found = caller.project.log.entries(limit, user, name, target, before)
    return {"data": [*map(head_as_json, found)]}


@router.post("/history/{id}/undo")
@in_run_pool
def undo(
    caller: CurrentCaller, id: Id, preview: bool = False, idempotency_key: IdempotencyKey = None
) -> Json:
    """See the answer's `status`: an undo that needs approval is `proposed`."""
    if preview:
        return as_json(caller.project.preview_undo(id))
    return as_json(caller.project.apply_undo(id, SubmitOptions(idempotency_key)))
