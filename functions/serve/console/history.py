"""What has been applied, and taking it back."""

from fastapi import APIRouter, Response

from functions.actions.submission import SubmitOptions
from functions.present.review import PAGE_SIZE, Review
from functions.serve.console.entries import (
    AtPlace,
    Place,
    changes_at,
    check_whole,
    entry_named,
    entry_page,
)
from functions.serve.console.templating import see
from functions.serve.console.visitor import Form, Visiting, field
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from ontology.errors import InvalidValue, OntologyError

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
    target, found, problem = None, [], None
    try:
        if type:
            type_schema = caller.type_named(type)
            target = type_schema.name, type_schema.key.spelled(key) if key else None
        elif key:
            raise InvalidValue("Choose the type that this key belongs to.")
        found = caller.project.log.entries(
            PAGE_SIZE + 1, user.strip() or None, action.strip() or None, target, before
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
    return caller.page(
        "undo", entry=entry, notes=plan.warnings, **changes_at(Review(plan.changes), place)
    )


@router.post("/history/{id}/undo")
@in_run_pool
def undo(caller: Visiting, id: Segment, form: Form) -> Response:
    try:
        receipt = caller.project.apply_undo(id, SubmitOptions(f"console:{field(form, 'once')}"))
        check_whole(receipt)
    except OntologyError as error:
        return entry_page(caller, entry_named(caller, id), Place(), error)
    return see(f"/{'proposals' if receipt.status == 'proposed' else 'history'}/{receipt.id or id}")
