"""The page that shows what a form would change, before it is applied."""

from functools import partial

from fastapi import APIRouter, Response

from functions.actions.previewed import fingerprint_of
from functions.present.approvers import describe_approvers
from functions.present.review import Review
from functions.serve.console.review.changes import AtPlace, Place, changes_at
from functions.serve.console.templating import url
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.failures import HttpError
from functions.serve.previews import Preview
from functions.serve.routing import Segment, in_read_pool
from ontology.errors import Conflict, Refused
from ontology.store.records.proposals import Approvers

router = APIRouter()


@router.get("/previews/{id}")
@in_read_pool
def other_page(caller: Visiting, id: Segment, place: AtPlace) -> Response:
    """Show another page or tab of a preview."""
    preview = caller.site.previews.get(caller.name, id)
    if not (preview and preview.form):
        message = "This preview has been applied, or is no longer kept."
        raise HttpError(404, "NotFound", f"{message} Look in History, or preview it again.")
    return preview_page(caller, id, preview, place)


def preview_page(
    visitor: Visitor, id: str, preview: Preview, place: Place, conflict: Conflict | None = None
) -> Response:
    """Render a preview. `conflict` is what kept the preview before it from being applied."""
    plan, address = preview.plan, f"/previews/{id}"
    approvers = visitor.project.rules.approvers(plan)
    return visitor.page(
        "preview",
        409 if conflict else 200,
        plan=plan,
        form=preview.form,
        preview_id=id,
        entry={"id": id, "status": "preview"},
        fingerprint=fingerprint_of(plan),
        address=address,
        at_address=partial(url, address, **visitor.request.query_params),
        conflict=conflict,
        approvers=describe_approvers(approvers) if approvers else None,
        is_approvable=_is_approvable(visitor, approvers),
        **changes_at(visitor, Review(plan.changes, plan.diffs), place),
    )


def _is_approvable(visitor: Visitor, approvers: Approvers) -> bool:
    try:
        visitor.project.rules.check_approvable(approvers)
    except Refused:
        return False
    return True
