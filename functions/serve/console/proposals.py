"""The inbox, and the pages on which a proposal is approved or rejected."""

from collections import defaultdict
from collections.abc import Collection
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from functions.present.digests import digest_of
from functions.present.json_data import to_json_data
from functions.present.review import Review
from functions.serve.console.changes import Place
from functions.serve.console.entries import (
    check_complete,
    entry_named,
    entry_page,
)
from functions.serve.console.entry_routes import storing_overviews
from functions.serve.console.templating import PAGE_SIZE, see
from functions.serve.console.visitor import Form, Visiting, field
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from ontology.errors import OntologyError
from ontology.history.entries import Entry
from ontology.values import NewKey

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


@router.post("/proposals/{id}/approve")
@in_run_pool
def approve(caller: Visiting, id: Segment, form: Form) -> Response:
    try:
        check_complete(caller.project.approve(id, anyway="anyway" in form))
    except OntologyError as error:
        entry = entry_named(caller, id)
        if entry.status != "applied":  # If it is applied, the button was only pressed twice.
            return entry_page(caller, entry, Place(), error)
    return see(f"/proposals/{id}")


@router.post("/proposals/{id}/reject")
@in_run_pool
def reject(caller: Visiting, id: Segment, form: Form) -> Response:
    reason = field(form, "reason").strip()
    ticked = set(map(str, form.getlist("wrong")))
    wrong = _to_leave_out(entry_named(caller, id), ticked)
    try:
        caller.project.reject(id, reason.replace("\r\n", "\n") + wrong if reason else "")
    except OntologyError as error:
        if (entry := entry_named(caller, id)).status != "rejected":
            return entry_page(caller, entry, Place(), error, reason=reason, ticked=ticked)
    return see(f"/proposals/{id}")


def _to_leave_out(entry: Entry, ticked: Collection[str]) -> str:
    """Return the text that lists the ticked objects, in lists that an agent can paste into code.

    A ticked box stands for one object, or for a whole group.
    """
    review = Review(entry.changes, entry.diffs)
    cards = [card for card in review.cards if digest_of([card.change]) in ticked]
    if any(tick.startswith("group-") for tick in ticked):
        groups = (
            x for x in review.groups if f"group-{digest_of(c.change for c in x.cards)}" in ticked
        )
        cards += [card for group in groups for card in group.cards]
    keys: dict[str, dict[Any, Any]] = defaultdict(dict)
    for change in (card.change for card in cards):
        # An object that has no key yet is known by its values.
        keys[change.type][change.key] = change.after if type(change.key) is NewKey else change.key
    lines = [f"\n{name}: {to_json_data([*each.values()])!r}" for name, each in keys.items()]
    return "".join(["\nThese objects were wrong. Resubmit without them:", *lines]) if lines else ""
