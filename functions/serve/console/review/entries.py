"""The page of one action or proposal."""

from typing import Any

from fastapi import Response
from starlette.datastructures import FormData

from functions.serve.console.review.changes import Place, changes_at, review_of
from functions.serve.console.review.staleness import stale_notice
from functions.serve.console.review.ticks import decision_variables
from functions.serve.console.review.undo_notices import undo_notices
from functions.serve.console.templating import entry_url
from functions.serve.console.visitor import Visitor, field
from functions.serve.failures import status_of
from ontology.errors import Conflict, OntologyError, ReadsMoved
from ontology.history.entries import Entry


def entry_named(visitor: Visitor, id: str) -> Entry:
    """Return the entry, with each file under the rid that its download link needs."""
    with visitor.project.open_log(checks_staleness=True) as log:
        return log.entry(id)


def entry_page(
    visitor: Visitor, entry: Entry, place: Place, failure: OntologyError | None = None, **kept: Any
) -> Response:
    """Render the page of an entry that was read in full, having rehearsed its approval.

    After a form has failed, `kept` is what had been typed in it.
    """
    obstacle = visitor.project.obstacle_to_approval(entry) if entry.status == "proposed" else None
    return rendered_entry(
        visitor, entry, obstacle, failure, **all_changes(visitor, entry, place), **kept
    )


def rendered_entry(
    visitor: Visitor,
    entry: Entry,
    obstacle: OntologyError | None,
    failure: OntologyError | None = None,
    **variables: Any,
) -> Response:
    """Render an entry's page, which takes its changes from `variables` and never from `entry`.

    `obstacle` is the error that the visitor would get by approving it.
    """
    problem = str(failure) if failure else None
    if obstacle and isinstance(failure, Conflict):
        problem = None  # The notice that the proposal is stale already says why.
    return visitor.page(
        "entry",
        status_of(failure)[0] if failure else 200,
        entry=entry,
        base=entry_url(entry.id, is_proposal=bool(entry.approvers)),
        problem=problem,
        obstacle=obstacle,
        stale=stale_notice(visitor, entry, obstacle),
        may_approve=obstacle is None or isinstance(obstacle, ReadsMoved),
        may_reject=entry.status == "proposed" and visitor.project.approver.may_reject(entry),
        undo=undo_notices(visitor, entry),
        **{**decision_variables(visitor, entry), "needs_check": False, **variables},
    )


def all_changes(visitor: Visitor, entry: Entry, place: Place) -> dict[str, Any]:
    """Return the variables of `rendered_entry` for one tab of an entry that was read in full."""
    targets = (each.target for each in entry.changes)
    return {**changes_at(visitor, review_of(entry), place), "targets": targets}


def form_key(form: FormData) -> str | None:
    """Return the form's idempotency key, which makes it harmless to send the form twice."""
    once = field(form, "once")
    return f"console:{once}" if once else None
