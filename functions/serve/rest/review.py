"""ontofn's own routes for previews, proposals, history and undo. They answer as `--json` does."""

import difflib
from typing import Annotated

from fastapi import Query
from pydantic import AfterValidator, AliasChoices, BaseModel, Field, JsonValue, model_validator

from functions.actions.operations import Undo
from functions.present.file_changes import changes_as_json
from functions.present.json_data import to_json_data
from functions.present.json_output import entry_as_json, result_as_json
from functions.serve.caller import Caller, CurrentCaller
from functions.serve.rest.calls import (
    OPERATION_PREFIX,
    Call,
    arguments_for,
    blaming_parameters,
)
from functions.serve.rest.submitting import Submitting
from functions.serve.routing import Json, Message, Segment, in_read_pool, in_run_pool, router_for
from ontology.errors import listing
from ontology.plan import Plan

router = router_for("Preview, proposals and history", "/api/ontofn/v1")
Id = Annotated[Segment, AfterValidator(lambda id: id.removeprefix(OPERATION_PREFIX))]
_WORDS_FOR_LEAVING_OUT = ("leave", "leftout", "except", "exclu", "omit", "skip", "without")


class NamedObject(Message):
    type: str
    key: JsonValue


class Approval(Message):
    anyway: bool = False
    leave_out: list[NamedObject | tuple[str, JsonValue]] | None = Field(
        default=None,
        validation_alias=AliasChoices("leaveOut", "leave_out"),
        description="Objects that must not change. A pair is a type and a key.",
    )
    reason: str | None = Field(default=None, description="Why those are left out.")

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspelling(cls, body: object) -> object:
        """Refuse a field that seems to mean `leaveOut`, since ignoring it would approve all.

        Without `leaveOut`, a reason is ignored, as any other field of a client's own is.
        """
        if not isinstance(body, dict):
            return body
        meant = [name for name in body if _means_leave_out(name)]
        if meant not in ([], ["leaveOut"], ["leave_out"]):
            raise ValueError(f"list what to leave out in leaveOut alone, not in {listing(meant)}")
        return body if meant else {**body, "reason": None}


def _means_leave_out(name: str) -> bool:
    letters = "".join(filter(str.isalpha, name.lower()))
    is_close = difflib.get_close_matches(letters, ["leaveout"], cutoff=0.75)
    return bool(is_close) or letters.startswith(_WORDS_FOR_LEAVING_OUT)


class Rejection(Message):
    reason: str


class ChangesPage(BaseModel):
    """Which file's changes to list, and which of them."""

    file: str | None = Field(None, description="TYPE/KEY/PROPERTY or a name, if there are several.")
    offset: Annotated[int, Field(ge=0)] = 0
    limit: Annotated[int, Field(gt=0, le=10_000)] = 200


AtPage = Annotated[ChangesPage, Query()]


@router.post("/actions/{action}/preview")
@in_run_pool
def preview(caller: CurrentCaller, action: Segment, asked: Call) -> Json:
    """Return each old and new value that the action would change. Nothing is applied."""
    return result_as_json(_previewed(caller, action, asked))


@router.post("/actions/{action}/preview/changes")
@in_run_pool
def preview_changes(caller: CurrentCaller, action: Segment, asked: Call, page: AtPage) -> Json:
    """List a page of all that the action would change inside one file. Nothing is applied."""
    return _changes(caller, _previewed(caller, action, asked), page)


@router.get("/proposals")
@in_read_pool
def list_proposals(caller: CurrentCaller, all: bool = False) -> Json:
    """List the proposals that wait or, with `all`, the decided ones too."""
    return {"data": to_json_data(caller.project.proposals(include_decided=all))}


@router.get("/proposals/{id}")
@router.get("/history/{id}")
@in_read_pool
def get_entry(caller: CurrentCaller, id: Id) -> Json:
    """Return an action, a proposal or a batch, with its changes."""
    return entry_as_json(caller.project.entry(id))


@router.get("/proposals/{id}/changes")
@router.get("/history/{id}/changes")
@in_run_pool
def list_changes(caller: CurrentCaller, id: Id, page: AtPage) -> Json:
    """List a page of all that an action, a proposal or a batch changes inside one file."""
    return _changes(caller, id, page)


@router.post("/proposals/{id}/approve")
@in_run_pool
def approve(caller: CurrentCaller, id: Segment, asked: Approval | None = None) -> Json:
    """Apply a proposal, or all of it but the objects in `leaveOut`."""
    asked = asked or Approval()
    pairs = (x if isinstance(x, tuple) else (x.type, x.key) for x in asked.leave_out or ())
    objects = [(caller.type_named(name).name, key) for name, key in pairs]
    receipt = caller.project.approve(
        id, anyway=asked.anyway, leave_out=objects, reason=asked.reason
    )
    return result_as_json(receipt)


@router.post("/proposals/{id}/reject")
@in_run_pool
def reject(caller: CurrentCaller, id: Segment, asked: Rejection) -> Json:
    caller.project.reject(id, asked.reason)
    return {"id": id, "status": "rejected", "reason": asked.reason}


@router.post("/proposals/{id}/refresh")
@in_run_pool
def refresh(caller: CurrentCaller, id: Segment) -> Json:
    """Run a stale proposal again as its submitter, and withdraw it. The answer is the new one."""
    return result_as_json(caller.project.refresh(id))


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
    group_batches: Annotated[bool, Query(description="List a batch as one entry.")] = False,
) -> Json:
    """List the applied actions, the latest first."""
    found = caller.project.history(
        user=user,
        action=caller.actions[action].name if action in caller.actions else action,
        type=None if type is None else caller.type_named(type).name,
        key=key,
        before=before,
        limit=limit,
        group_batches=group_batches,
    )
    return {"data": to_json_data(found)}


@router.post("/history/{id}/undo")
@in_run_pool
def undo(caller: CurrentCaller, id: Id, submitting: Submitting, preview: bool = False) -> Json:
    """Take an action back. If that needs approval, the answer's `status` is `proposed`."""
    if preview:
        return result_as_json(caller.project.preview_undo(id))
    return result_as_json(caller.project.submit(Undo(id), submitting))


@router.get("/history/{id}/undo/changes")
@in_run_pool
def list_undo_changes(caller: CurrentCaller, id: Id, page: AtPage) -> Json:
    """List a page of all that an undo would change inside one file. Nothing is applied."""
    return _changes(caller, caller.project.preview_undo(id), page)


def _previewed(caller: Caller, action: str, asked: Call) -> Plan:
    function = caller.action_named(action)
    arguments = arguments_for(caller, function, asked)
    with blaming_parameters(function, [arguments]):
        return caller.project.preview(function.name, arguments)


def _changes(caller: Caller, source: Plan | str, page: ChangesPage) -> Json:
    found = caller.project.file_changes(source, page.file, offset=page.offset, limit=page.limit)
    return changes_as_json(found)
