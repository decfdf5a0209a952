"""Approves a proposal, or all of it but what is ticked, or rejects it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import FormData

from functions.actions.leaving_out import why_indivisible
from functions.actions.reasons import checked_reason
from functions.present.json_data import to_json_data
from functions.present.text import headline
from functions.serve.console.review import ticks
from functions.serve.console.review.changes import AtPlace, Place
from functions.serve.console.review.entries import entry_named, entry_page
from functions.serve.console.review.staleness import in_plain_words
from functions.serve.console.templating import see
from functions.serve.console.visitor import Form, Visiting, Visitor, field
from functions.serve.routing import Segment, in_read_pool, in_run_pool
from ontology.errors import Conflict, OntologyError, ReadsMoved, Refused, Stale
from ontology.history.decisions import latest_decision
from ontology.history.entries import Entry
from ontology.plan import Change, Receipt
from ontology.store.planning.remainder import Dependency, RestDepends
from ontology.store.planning.subjects import label_of, subject_of
from ontology.values import NewKey

router = APIRouter()
_MOST_ROUNDS = 10
"""How far a chain of changes that depend on each other is followed."""


@dataclass(frozen=True)
class Draft:
    """What a reviewer has put in the form."""

    ticked: set[str]
    reason: str
    anyway: bool
    leaving: str
    """How many changes the button said that it would leave out, or empty if it gave no number."""

    @classmethod
    def of(cls, form: FormData, visitor: Visitor) -> Self:
        reason = field(form, "reason").strip().replace("\r\n", "\n")
        return cls(ticks.ticks_in(form, visitor), reason, "anyway" in form, field(form, "leaving"))

    def page(
        self,
        visitor: Visitor,
        entry: Entry,
        error: OntologyError | None,
        place: Place | None = None,
    ) -> Response:
        """Render the entry's page, with the draft still in its form."""
        kept = {"reason": self.reason, "ticked": self.ticked}
        return entry_page(visitor, entry, place or Place(), error, **kept)


@router.post("/proposals/{id}/approve")
@in_run_pool
def approve(caller: Visiting, id: Segment, form: Form) -> Response:
    draft = Draft.of(form, caller)
    try:
        if draft.ticked or draft.leaving:
            return _approve_rest(caller, entry_named(caller, id), draft)
        return _approved(caller, id, caller.project.approve(id, anyway=draft.anyway))
    except OntologyError as error:
        entry = entry_named(caller, id)
        if _is_approved_as_asked(caller, entry, draft):
            return see(f"/proposals/{id}")
        return _not_done(caller, entry, draft, error)


@router.post("/proposals/{id}/reject")
@in_run_pool
def reject(caller: Visiting, id: Segment, form: Form) -> Response:
    draft = Draft.of(form, caller)
    reason = draft.reason
    try:
        if draft.ticked and checked_reason(reason):
            reason += _listed(ticks.checked_changes(entry_named(caller, id), draft.ticked))
        caller.project.reject(id, reason)
    except OntologyError as error:
        entry = entry_named(caller, id)
        # If the same person gave the same reason, the button was only pressed twice.
        if latest_decision(caller.project.log.reader, id) != ("rejected", caller.name, reason):
            return _not_done(caller, entry, draft, error)
    return see(f"/proposals/{id}")


@router.get("/proposals/{id}/ticks/{tick}")
@in_read_pool
def members(caller: Visiting, id: Segment, tick: Segment) -> Response:
    """List the ticks of a group's members, or of "all", for the page's script to keep count."""
    entry = entry_named(caller, id)
    changes = entry.changes if tick == "all" else ticks.checked_changes(entry, [tick])
    return JSONResponse([ticks.tick_of(each) for each in changes])


@router.post("/proposals/{id}")
@in_read_pool
def keep_ticks(caller: Visiting, id: Segment, place: AtPlace, form: Form) -> Response:
    """Remember the ticks of a browser that runs no script, and show the same page again."""
    draft, entry = Draft.of(form, caller), entry_named(caller, id)
    try:
        ticks.check_keepable(draft.ticked)
    except Refused as error:
        return draft.page(caller, entry, error, place)
    ticked = set() if "clear" in form else draft.ticked
    response = entry_page(caller, entry, place, reason=draft.reason, ticked=ticked)
    ticks.keep(response, caller, entry.id, ticked)
    return response


def _approve_rest(visitor: Visitor, entry: Entry, draft: Draft) -> Response:
    """Approve all but what is ticked. Ask first, unless the button said just what that does."""
    if draft.ticked and (why := why_indivisible(entry.action, is_batch=entry.batch == entry.id)):
        raise Refused(f"Nothing was applied. {why} Reject it, or clear the ticks.")
    ticked = ticks.checked_changes(entry, draft.ticked)
    left_out, needed = _with_dependencies(visitor, entry.id, ticked)
    if not left_out:
        return see(f"/proposals/{entry.id}")
    chosen = [*ticked, *(each.change for each in needed)]
    moved = None
    if draft.leaving == str(len(left_out)):
        try:
            receipt = visitor.project.approve(
                entry.id, anyway=draft.anyway, leave_out=chosen, reason=draft.reason
            )
            return _approved(visitor, entry.id, receipt)
        except Stale as error:
            moved = _moved_reads(error)
    named = set(map(subject_of, chosen))
    return visitor.page(
        "approve-rest",
        entry=entry,
        ticked_rows=[(each, label_of(each), "") for each in ticked],
        needed_rows=[(each.change, label_of(each.change), each.why) for each in needed],
        following=[label_of(each) for each in left_out if subject_of(each) not in named],
        leaving=len(left_out),
        reason=draft.reason,
        moved=moved,
        anyway=draft.anyway or bool(moved),
    )


def _moved_reads(error: Stale) -> str:
    """Return what has changed of the data that the code only read. Raise an error for any other."""
    match conflict := error.__cause__:
        case ReadsMoved():
            return in_plain_words(conflict.moved)
        case Conflict():
            raise Refused(
                f"Nothing was applied, since some of the rest is stale. {conflict.moved} Tick "
                "that too, or refresh the proposal."
            )
    raise error


def _with_dependencies(
    visitor: Visitor, id: str, ticked: Sequence[Change]
) -> tuple[list[Change], list[Dependency]]:
    """Return all that would be left out, and the changes that must be, though they have no tick."""
    needed: dict[Any, Dependency] = {}
    refusals: list[Refused] = []
    for _ in range(_MOST_ROUNDS):
        try:
            chosen = [*ticked, *(each.change for each in needed.values())]
            return visitor.project.left_out_by(id, chosen), list(needed.values())
        except RestDepends as error:
            refusals.append(error)
            needed |= {subject_of(each.change): each for each in error.dependencies}
        except Refused as error:
            refusals.append(error)
            break
    raise refusals[0]  # It says what depends on the reviewer's own ticks, if anything does.


def _approved(visitor: Visitor, id: str, receipt: Receipt) -> Response:
    """Show the approved proposal or, for a batch that is done only in part, what still waits."""
    if receipt.status == "incomplete":
        entry = entry_named(visitor, id)
        if entry.status == "proposed":  # Or else its page says what failed before the review.
            in_part = "Whatever could be approved is applied. What is listed here still waits."
            why = in_part if entry.stale else " ".join([headline(receipt), *receipt.warnings])
            return entry_page(visitor, entry, Place(), Refused(why), ticked=())
    return see(f"/proposals/{id}")


def _is_approved_as_asked(visitor: Visitor, entry: Entry, draft: Draft) -> bool:
    """Return whether what the form asks has been done, as when its button was pressed twice."""
    latest = latest_decision(visitor.project.log.reader, entry.id)
    if latest is None:
        return False
    if not draft.ticked:
        return entry.status == latest.status == "applied" and not entry.left_out
    are_left_out = draft.ticked <= set(map(ticks.tick_of, entry.left_out))
    return are_left_out and latest.by == visitor.name and draft.reason == (entry.reason or "")


def _not_done(visitor: Visitor, entry: Entry, draft: Draft, error: OntologyError) -> Response:
    """Say why the form did nothing, and keep all that was put in it."""
    latest = latest_decision(visitor.project.log.reader, entry.id)
    if entry.status == "proposed" or latest is None:
        return draft.page(visitor, entry, error)
    ticked, _ = ticks.changes_ticked(entry, draft.ticked)
    return visitor.page(
        "too-late",
        409,
        entry=entry,
        status=latest.status,
        decided_by=latest.by,
        left_out=[label_of(each) for each in entry.left_out],
        reason=draft.reason,
        wrong=[label_of(each) for each in ticked],
    )


def _listed(wrong: Sequence[Change]) -> str:
    """Return the text that names the ticked objects, in lists that an agent can paste into code."""
    keys: dict[str, dict[Any, Any]] = defaultdict(dict)
    for change in wrong:
        # An object that has no key yet is known by its values.
        keys[change.type][change.key] = change.after if type(change.key) is NewKey else change.key
    lines = [f"\n{name}: {to_json_data([*each.values()])!r}" for name, each in keys.items()]
    return "".join(["\nThese objects were wrong. Resubmit without them:", *lines])
