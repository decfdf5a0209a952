"""The inbox: the proposals that wait, or those that have been decided."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Response

from functions.serve.console.review.entry_routes import storing_overviews
from functions.serve.console.review.odd_counts import odd_counts
from functions.serve.console.templating import PAGE_SIZE
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.routing import in_read_pool
from ontology.history.entries import Entry

router = APIRouter()


@router.get("/")
@router.get("/proposals")
@in_read_pool
def inbox(
    caller: Visiting, decided: bool = False, page: Annotated[int, Query(gt=0, le=10_000)] = 1
) -> Response:
    with caller.project.open_log(checks_staleness=True) as log:
        latest = log.latest_proposals(["applied", "rejected"] if decided else ["proposed"])
        found = [*islice(latest, (page - 1) * PAGE_SIZE, page * PAGE_SIZE + 1)]
        odd = odd_counts(log, found)
    shown = caller.page(
        "inbox",
        entries=found[:PAGE_SIZE],
        partly_hidden={each.id for each in found if _is_partly_hidden(each, caller)},
        odd_counts=odd,
        decided=decided,
        next_page=page + 1 if found[PAGE_SIZE:] else None,
    )
    return storing_overviews(shown, caller, (each for each in found if each.changes))


def _is_partly_hidden(entry: Entry, visitor: Visitor) -> bool:
    """Return whether the visitor has the roles to approve a proposal, but may not read it all.

    Its own page tells them as much. Nobody else learns that anything is hidden.
    """
    is_waiting = entry.status == "proposed"
    return is_waiting and entry.parameters is None and not visitor.project.approver.refusal(entry)
