"""The page of one action or proposal."""

import secrets
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import BaseModel, Field

from functions.present.review import PAGE_SIZE, Review
from functions.present.text import headline
from functions.serve.console.visitor import Visitor
from functions.serve.failures import status_of
from functions.serve.site import log_of
from ontology.errors import Conflict, OntologyError, ReadsMoved, Refused
from ontology.history.entries import Entry
from ontology.plan import Receipt


class Place(BaseModel):
    """With neither, a large one shows its summary."""

    group: int | None = None
    page: Annotated[int, Field(gt=0)] | None = None


AtPlace = Annotated[Place, Query()]


def entry_named(visitor: Visitor, id: str) -> Entry:
    with log_of(visitor.project) as log:
        return log.entry(id)


def entry_page(
    visitor: Visitor, entry: Entry, place: Place, failure: OntologyError | None = None, **kept: Any
) -> Response:
    """`kept` is what had been put in the form that failed."""
    review, approver = Review(entry.changes, entry.diffs or []), visitor.project.approver
    is_waiting = entry.status == "proposed"
    # Looking for one rehearses the whole commit, which is too much for each page of many.
    looks = is_waiting and (place == Place() or approver.refusal(entry))
    obstacle = None
    if looks:
        obstacle = (
            approver.refusal(entry) if entry.batch == entry.id else approver.obstacle(entry.id)
        )
    return visitor.page(
        "entry",
        status_of(failure)[0] if failure else 200,
        entry=entry,
        base=f"/{'proposals' if entry.approvers else 'history'}/{entry.id}",
        # A stale proposal's own notice already says why.
        problem=None if isinstance(failure, Conflict) and obstacle else failure and str(failure),
        obstacle=obstacle,
        moved=isinstance(obstacle, Conflict) and obstacle.moved,
        only_reads_moved=isinstance(obstacle, ReadsMoved),
        may_reject=is_waiting and approver.may_reject(entry),
        undone_by=visitor.project.log.undo_of(entry.id),
        may_undo=entry.status == "applied" and "undo" not in visitor.project.catalog.withheld,
        **changes_at(review, place) | {"reason": "", "ticked": ()} | kept,
    )


def check_whole(receipt: Receipt) -> None:
    """A batch that was done only in part must not look done."""
    if receipt.status == "incomplete":
        raise Refused(" ".join([headline(receipt), *receipt.warnings]))


def changes_at(review: Review, place: Place) -> dict[str, Any]:
    cards, start = review.cards_of(place.group), ((place.page or 1) - 1) * PAGE_SIZE
    return {
        "review": review,
        "place": place,
        "is_summary": review.is_large and place == Place(),
        "cards": cards[start : start + PAGE_SIZE],
        "start": start,
        "total": len(cards),
        "once": secrets.token_hex(8),
    }
