"""The pages that list the applied actions, and that undo one."""

from itertools import islice

from fastapi import APIRouter, Response

from functions.loading.catalog import EDIT_OBJECT, EXECUTE_WITH_EDITS, IMPORT, UPLOAD
from functions.present.approvers import describe_approvers
from functions.present.review import Review
from functions.serve.console.files.shown_files import keep_preview
from functions.serve.console.history.rows import changed_objects, name_meant, row_details
from functions.serve.console.review.changes import AtPlace, Place, changes_at
from functions.serve.console.review.entries import entry_named, entry_page, form_key
from functions.serve.console.review.entry_routes import storing_overviews
from functions.serve.console.tables.typed_values import key_in
from functions.serve.console.templating import PAGE_SIZE, entry_url, see
from functions.serve.console.visitor import Form, Visiting, field
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from ontology.errors import OntologyError, Refused, listing
from ontology.history.entries import EntrySummary
from ontology.history.folder_sync import SYNC
from ontology.history.listing import Listing
from ontology.history.undoing.planning import UNDO
from ontology.history.undoing.state import with_marks
from ontology.plan import BatchReceipt

router = APIRouter()

_BUILT_IN = (EDIT_OBJECT, EXECUTE_WITH_EDITS, IMPORT, SYNC, UNDO, UPLOAD)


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
            user=name_meant(user, ["owner", *caller.site.config.users]),
            action=name_meant(action, [*caller.project.catalog.actions, *_BUILT_IN]),
            type=caller.type_named(type).name if type else None,
            key=key_in(key, caller.type_named(type).key) if type and key else key or None,
            before=before,
            limit=PAGE_SIZE + 1,
            group_batches=True,
        )
    except OntologyError as error:
        problem = str(error)
    page = caller.page(
        "history",
        400 if problem else 200,
        entries=found[:PAGE_SIZE],
        details=row_details(caller.project.log, found[:PAGE_SIZE]),
        has_more=len(found) > PAGE_SIZE,
        filters={"user": user, "action": action, "type": type, "key": key},
        problem=problem,
    )
    # Without an overview, a row needs all its changes if it is a batch, or if grants apply to it.
    return storing_overviews(page, caller, (x for x in found if x.batch == x.id or caller.name))


@router.get("/history/{id}/actions")
@in_read_pool
def actions_of_batch(caller: Visiting, id: Segment, before: str | None = None) -> Response:
    log = caller.project.log
    batch = log.brief(id) or log.entry(id)
    found = [*islice(Listing(log).in_batch(id).before(before).entries(), PAGE_SIZE + 1)]
    entries = with_marks(found[:PAGE_SIZE], log.reader)
    return caller.page(
        "batch-actions",
        batch=batch,
        entries=entries,
        objects=changed_objects(log, [each.id for each in entries]),
        has_more=len(found) > PAGE_SIZE,
    )


@router.get("/history/{id}/undo")
@in_run_pool
def preview_undo(caller: Visiting, id: Segment, place: AtPlace) -> Response:
    try:
        forecast = caller.project.forecast_undo(id)
    except OntologyError as error:
        return entry_page(caller, entry_named(caller, id), Place(), error)
    plan = forecast.plan
    return caller.page(
        "undo",
        entry=caller.project.log.brief(id),
        forecast=forecast,
        approver=describe_approvers(forecast.approvers) if forecast.approvers else None,
        preview_id=keep_preview(caller, plan),
        **changes_at(caller, Review(plan.changes, plan.diffs), place),
    )


@router.post("/history/{id}/undo")
@in_run_pool
def undo(caller: Visiting, id: Segment, form: Form) -> Response:
    summary = field(form, "summary")
    try:
        receipt = caller.project.undo(id, idempotency_key=form_key(form), summary=summary)
    except OntologyError as error:
        return entry_page(caller, entry_named(caller, id), Place(), error)
    # A batch that is undone only in part has a page too, which names what it has left.
    if receipt.id and (result := caller.project.log.brief(receipt.id)):
        return see(entry_url(result.id, is_proposal=result.status == "proposed"))
    reasons = [*receipt.failures.values()] if isinstance(receipt, BatchReceipt) else []
    refusal = Refused(f"Nothing was undone. {listing(reasons, PAGE_SIZE, ' ')}")
    return entry_page(caller, entry_named(caller, id), Place(), refusal)
