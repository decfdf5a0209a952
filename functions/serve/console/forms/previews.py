"""The page that shows what a form would change, before it is applied."""

from functools import partial

from fastapi import APIRouter, Response

from functions.actions.previewed import fingerprint_of
from functions.present.approvers import describe_approvers
from functions.present.review import Review
from functions.serve.console.changes import AtPlace, Place, changes_at
from functions.serve.console.shown_files import keep_preview
from functions.serve.console.templating import url
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.failures import HttpError
from functions.serve.form_preview import FormPreview
from functions.serve.routing import Segment, in_read_pool
from ontology.errors import Conflict, Refused
from ontology.store.records.proposals import Approvers

router = APIRouter()


@router.get("/previews/{id}")
@in_read_pool
def other_page(caller: Visiting, id: Segment, place: AtPlace) -> Response:
    """Show another page or tab of a preview."""
    if (preview := kept(caller, id)) is None:
        message = "This preview is no longer kept. Go back, and preview again."
        raise HttpError(404, "NotFound", message)
    return preview_page(caller, id, preview, place)


def keep(visitor: Visitor, preview: FormPreview) -> str:
    """Keep a preview among the visitor's last few, and return its id."""
    id = keep_preview(visitor, preview.plan)
    visitor.site.form_previews[visitor.name].add(id, preview)
    return id


def kept(visitor: Visitor, id: str) -> FormPreview | None:
    return visitor.site.form_previews[visitor.name].get(id)


def preview_page(
    visitor: Visitor, id: str, preview: FormPreview, place: Place, conflict: Conflict | None = None
) -> Response:
    """Render a preview. `conflict` is what kept the preview before it from being applied."""
    plan, address = preview.plan, f"/previews/{id}"
    approvers = visitor.project.rules.approvers(plan)
    return visitor.page(
        "preview",
        409 if conflict else 200,
        preview=preview,
        preview_id=id,
        entry={"id": id, "status": "preview"},
        fingerprint=fingerprint_of(plan),
        address=address,
        at_address=partial(url, address, **visitor.request.query_params),
        conflict=conflict,
        approvers=describe_approvers(approvers) if approvers else None,
        is_approvable=_is_approvable(visitor, approvers),
        **changes_at(Review(plan.changes, plan.diffs), place),
    )


def _is_approvable(visitor: Visitor, approvers: Approvers) -> bool:
    try:
        visitor.project.rules.check_approvable(approvers)
    except Refused:
        return False
    return True
