"""The button that refreshes a stale proposal."""

from fastapi import APIRouter, Response

from functions.actions.refreshing import RefreshFailed
from functions.serve.console.review.changes import Place
from functions.serve.console.review.entries import entry_named, entry_page
from functions.serve.console.templating import see
from functions.serve.console.visitor import Form, Visiting
from functions.serve.routing import Segment, in_run_pool
from ontology.errors import OntologyError, Refused, counted
from ontology.plan import BatchReceipt

router = APIRouter()


@router.post("/proposals/{id}/refresh")
@in_run_pool
def refresh(caller: Visiting, id: Segment, _form: Form) -> Response:
    try:
        receipt = caller.project.refresh(id)
    except RefreshFailed as error:
        failure = Refused(
            "It was not refreshed, because its action fails on the present data. Nothing has "
            "changed. You can reject it, and tell whoever proposed it."
        )
        return entry_page(caller, entry_named(caller, id), Place(), failure, why=error.detail)
    except OntologyError as error:
        return entry_page(caller, entry_named(caller, id), Place(), error)
    if not isinstance(receipt, BatchReceipt):
        return see(f"/proposals/{receipt.id or id}")
    if not receipt.failures:
        return see(f"/proposals/{receipt.id if 'proposed' in receipt.counts else id}")
    failure = Refused(
        f"Its action now fails for {counted(len(receipt.failures), 'object')}, which stayed in "
        "this batch. The other stale ones were refreshed."
    )
    why = "\n\n".join(receipt.warnings)
    return entry_page(caller, entry_named(caller, id), Place(), failure, why=why)
