"""The pages that list the applied actions, and that undo one."""

from fastapi import APIRouter, Response

from functions.present.review import Review
from functions.serve.console.changes import AtPlace, Place, changes_at
from functions.serve.console.entries import (
    check_complete,
    entry_named,
    entry_page,
    form_key,
)
from functions.serve.console.templating import PAGE_SIZE, entry_url, see
from functions.serve.console.visitor import Form, Visiting
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from ontology.errors import OntologyError
from ontology.history.entries import EntrySummary

router = APIRouter()


@router.get("/history")
@in_read_pool
def history(
    caller: Visiting,
    user: str = "",
    action: str = "",
    type: str = "",
    key: str = "",
    before: str | None = None,
) -> Response:
    found: list[EntrySummary] = []
    problem = None
    try:
        found = caller.project.history(
            user=user.strip() or None,
            action=action.strip() or None,
            type=caller.type_named(type).name if type else None,
            key=key or None,
            before=before,
            limit=PAGE_SIZE + 1,
        )
    except OntologyError as error:
        problem = str(error)
    return caller.page(
        "history",
        400 if problem else 200,
        entries=found[:PAGE_SIZE],
        has_more=len(found) > PAGE_SIZE,
        filters={"user": user, "action": action, "type": type, "key": key},
        problem=problem,
    )


@router.get("/history/{id}/undo")
@in_run_pool
def preview_undo(caller: Visiting, id: Segment, place: AtPlace) -> Response:
    entry = entry_named(caller, id)
    try:
        plan = caller.project.preview_undo(id)
    except OntologyError as error:
        return entry_page(caller, entry, Place(), error)
    changes = changes_at(Review(plan.changes, plan.diffs), place)
    return caller.page("undo", entry=entry, notes=plan.warnings, **changes)


@router.post("/history/{id}/undo")
@in_run_pool
def undo(caller: Visiting, id: Segment, form: Form) -> Response:
    try:
        receipt = caller.project.undo(id, idempotency_key=form_key(form))
        check_complete(receipt)
    except OntologyError as error:
        return entry_page(caller, entry_named(caller, id), Place(), error)
    return see(entry_url(receipt.id or id, is_proposal=receipt.status == "proposed"))
