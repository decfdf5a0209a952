"""Opens an entry's page. A large entry comes from its stored overview, where that is safe."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response
from starlette.background import BackgroundTasks

from functions.actions.overviews import restore_overview
from functions.present.stored_review import review_from_json
from functions.serve.console.review.changes import AtPlace, Place, summary_of
from functions.serve.console.review.entries import (
    all_changes,
    entry_named,
    entry_page,
    rendered_entry,
)
from functions.serve.console.visitor import Visiting, Visitor
from functions.serve.routing import Segment, in_read_pool
from ontology.errors import Conflict, OntologyError
from ontology.history.entries import Entry, EntrySummary, deserves_overview
from ontology.history.log import Log, Overviewed
from ontology.history.overviews.showing import StoredOverview, UnusableOverview

router = APIRouter()


@router.get("/proposals/{id}")
@router.get("/history/{id}")
@in_read_pool
def review(caller: Visiting, id: Segment, place: AtPlace) -> Response:
    with caller.project.open_log(checks_staleness=True) as log:
        if "check" not in caller.request.query_params and (quick := log.overviewed(id)):
            with suppress(UnusableOverview):
                return _quick_page(caller, log, quick, place)
        entry = log.entry(id)
    return storing_overviews(entry_page(caller, entry, place), caller, [entry])


@router.get("/proposals/{id}/check")
@in_read_pool
def check(caller: Visiting, id: Segment) -> dict[str, bool]:
    """Make the full check that a large proposal's page has left for later."""
    project = caller.project
    entry = entry_named(caller, id)
    if entry.status != "proposed" or entry.stale:
        return {"is_clear": False}
    obstacle, already_shown = project.obstacle_to_approval(entry), project.approver.refusal(entry)
    return {"is_clear": str(obstacle) == str(already_shown)}


def storing_overviews(page: Response, visitor: Visitor, shown: Iterable[EntrySummary]) -> Response:
    """Return the page, which once it is sent stores any overview that these entries lack."""
    page.background = tasks = BackgroundTasks()
    for entry in filter(deserves_overview, shown):
        tasks.add_task(restore_overview, visitor.project.runtime.store, entry.id)
    return page


def _quick_page(visitor: Visitor, log: Log, quick: Overviewed, place: Place) -> Response:
    """Render any tab of a large entry, without rehearsing its approval."""
    entry = quick.entry
    hides_diffs = entry.diffs is None and entry.file_count
    if place == Place() and not hides_diffs:
        changes = _stored_summary(visitor, log, quick.overview)
    else:
        entry = _with_changes(log, quick)
        changes = all_changes(visitor, entry, place)
    is_waiting = entry.status == "proposed"
    obstacle = _known_obstacle(visitor, entry) if is_waiting else None
    needs_check = is_waiting and entry.parameters is not None and not _has_stale_writes(entry)
    return rendered_entry(visitor, entry, obstacle, needs_check=needs_check, **changes)


def _with_changes(log: Log, quick: Overviewed) -> Entry:
    """Return the entry with all its changes. The overview has them, but not their files' diffs."""
    entry = quick.overview.completed(quick.entry)
    if entry.diffs is None or not entry.file_count:
        return entry
    return replace(entry, diffs=replace(log, checks_staleness=False).entry(entry.id).diffs)


def _stored_summary(visitor: Visitor, log: Log, stored: StoredOverview) -> dict[str, Any]:
    """Return the variables for the summary tab."""
    is_out_of_step = visitor.conflicts or any(each.waiting for each in visitor.folder_statuses)
    targets = [*stored.targets()] if is_out_of_step else []
    overview, examples = review_from_json(stored.review(), log.reader)
    return {**summary_of(visitor, overview, examples), "targets": targets}


def _known_obstacle(visitor: Visitor, entry: Entry) -> OntologyError | None:
    """Return what stops an approval, as far as the visitor's roles and the history tell."""
    if refusal := visitor.project.approver.refusal(entry):
        return refusal
    # The parts of a batch that are not stale can still be approved.
    if _has_stale_writes(entry) and entry.batch != entry.id:
        return Conflict.about(str(entry.stale))
    return None


def _has_stale_writes(entry: Entry) -> bool:
    return bool(entry.stale) and not entry.only_reads_changed
