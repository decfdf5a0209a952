"""The inbox: the proposals that wait, or those that have been decided."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Response

from functions.serve.console.entry_routes import storing_overviews
from functions.serve.console.templating import PAGE_SIZE
from functions.serve.console.visitor import Visiting
from functions.serve.routing import in_read_pool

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
    next_page = page + 1 if found[PAGE_SIZE:] else None
    shown = caller.page("inbox", entries=found[:PAGE_SIZE], decided=decided, next_page=next_page)
    return storing_overviews(shown, caller, found)
