"""What an entry's page says about undoing: how far it is undone, what remains, and Undo itself."""

from dataclasses import dataclass
from typing import Any

from functions.serve.console.visitor import Visitor
from ontology.history.entries import Entry
from ontology.history.log import Log
from ontology.history.stored_entries import stored_entries
from ontology.history.undo import UNDO
from ontology.history.undo_state import (
    UndoState,
    failed_undos,
    last_attempt,
    undo_state,
    waiting_undo,
)
from ontology.plan import Target

MOST_LISTED = 500


@dataclass(frozen=True)
class NotUndone:
    """An action of a batch that is not undone, with its first object and, if known, the reason."""

    id: str
    target: Target | None
    obstacle: str | None


def undo_notices(visitor: Visitor, entry: Entry) -> dict[str, Any]:
    """Return what applied.html and undone.html show of an entry."""
    log, is_batch = visitor.project.log, entry.batch == entry.id
    state = undo_state(log, entry) if entry.undone else UndoState()
    waiting = waiting_undo(log.reader, entry) if entry.status == "applied" else None
    remaining, count = [], 0
    if entry.undone == "partly undone":
        attempt = last_attempt(log.reader, entry.id)
        reasons = _reasons(visitor, attempt) if attempt else {}
        remaining, count = _listed(log, state.remaining, reasons), len(state.remaining)
    skipped, skipped_count = [], 0
    if is_batch and entry.action == UNDO:
        reasons = _reasons(visitor, entry.id)
        shown = log.shown_among(reasons)
        skipped, skipped_count = (
            _listed(log, [x for x in reasons if x in shown], reasons),
            len(shown),
        )
    return {
        "state": state,
        "latest": state.latest and _whole_of(log, state.latest, is_batch),
        "waiting": waiting if waiting and log.brief(waiting) else None,
        "is_offered": visitor.project.may_undo(entry),
        "remaining": remaining,
        "remaining_count": count,
        "skipped": skipped,
        "skipped_count": skipped_count,
    }


def first_targets(log: Log, ids: list[str]) -> dict[str, Target]:
    """Return the first object that the user sees each of these actions change, by its id."""
    entries = log.viewer.entries([*stored_entries(log.reader, ids).values()])
    return {each.id: each.changes[0].target for each in entries if each.changes}


def _reasons(visitor: Visitor, batch: str) -> dict[str, str | None]:
    """Return why each undo of a batch failed. A reason is worded for its submitter's grants."""
    failed = failed_undos(visitor.project.log.reader, batch).items()
    return {id: why if visitor.name in (None, user) else None for id, (user, why) in failed}


def _listed(log: Log, ids: list[str], reasons: dict[str, str | None]) -> list[NotUndone]:
    targets = first_targets(log, ids[:MOST_LISTED])
    return [NotUndone(id, targets.get(id), reasons.get(id)) for id in reversed(ids[:MOST_LISTED])]


def _whole_of(log: Log, id: str, is_batch: bool) -> str | None:
    """Return the id to link to for an undo: its own, or its batch's. It is None if it is hidden."""
    undo = log.brief(id)
    return undo and ((is_batch and undo.batch) or undo.id)
