"""What an entry's page says about undoing: how far it is undone, what remains, and Undo itself."""

from dataclasses import replace
from typing import Any, NamedTuple

from functions.serve.console.visitor import Visitor
from ontology.history.entries import Entry
from ontology.history.log import Log
from ontology.history.undoing.outlooks import Outlook, outlooks
from ontology.history.undoing.planning import UNDO
from ontology.history.undoing.state import (
    MOST_LISTED,
    Failure,
    UndoState,
    failed_undos,
    last_attempt,
    taken_back_by,
    undo_state,
    waiting_undo,
)


class NotUndone(NamedTuple):
    """The first few of a batch's actions that are not undone, and how many there are."""

    listed: list[Outlook]
    total: int


def undo_notices(visitor: Visitor, entry: Entry) -> dict[str, Any]:
    """Return what applied.html and undone.html show of an entry."""
    log, is_batch = visitor.project.log, entry.batch == entry.id
    state = undo_state(log, entry) if entry.undone else UndoState()
    waiting = waiting_undo(log.reader, entry) if entry.status == "applied" else None
    waiting = waiting if waiting and log.brief(waiting) else None
    skipped = _skipped(visitor, entry) if is_batch and entry.action == UNDO else None
    return {
        "takes_back": taken_back_by(log, entry),
        "undone_count": state.undone_count,
        "latest": state.latest and _whole_of(log, state.latest, is_batch),
        "waiting": waiting,
        "is_offered": not waiting and visitor.project.may_undo(entry),
        "remaining": _remaining(visitor, entry, state) if state.mark == "partly undone" else None,
        "skipped": skipped,
        # An undo that skips some actions always warns of that, and its notice says more.
        "covers_warnings": skipped is not None and entry.warning_count == 1,
    }


def _remaining(visitor: Visitor, batch: Entry, state: UndoState) -> NotUndone:
    """Return the actions of a batch that still stand."""
    reader = visitor.project.log.reader
    attempt = last_attempt(reader, batch.id)
    failures = failed_undos(reader, attempt) if attempt else {}
    return NotUndone(_with_reasons(visitor, state.remaining, failures), state.remaining_count)


def _skipped(visitor: Visitor, undo: Entry) -> NotUndone | None:
    """Return the actions that the undo of a batch failed to take back, if there are any."""
    log = visitor.project.log
    failures = failed_undos(log.reader, undo.id)
    shown = log.shown_among(failures)
    ids = [id for id in failures if id in shown]
    return NotUndone(_with_reasons(visitor, ids[:MOST_LISTED], failures), len(ids)) if ids else None


def _with_reasons(visitor: Visitor, ids: list[str], failures: dict[str, Failure]) -> list[Outlook]:
    """Return the outlook of each action, with why its undo has failed, or else would."""
    # A stored reason also names the later action, but is worded for its submitter's grants.
    reasons = {id: x.reason for id, x in failures.items() if visitor.name in (None, x.user)}
    found = outlooks(ids, visitor.project.log.reader)
    return [replace(each, obstacle=reasons.get(each.id, each.obstacle)) for each in found]


def _whole_of(log: Log, id: str, is_batch: bool) -> str | None:
    """Return the id to link to for an undo: its own, or its batch's. It is None if it is hidden."""
    if (undo := log.brief(id)) is None:
        return None
    return undo.batch if is_batch and undo.batch else undo.id
