"""Loads actions and proposals from their tables, whatever the grants.

Many of them take as few queries as one.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from ontology.history.entries import Entry
from ontology.history.folder_sync import (
    LIVE_FOLDER,
    OUTCOME,
    OUTCOMES,
    RENAMED,
    SYNC,
    is_folder_sync,
)
from ontology.plan import Change, Plan, file_diffs
from ontology.schema.kinds import TIMESTAMP
from ontology.store.db.ids import is_id
from ontology.store.db.tables import actions, batch_items, changes, proposals, refreshes
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import change_from_columns
from ontology.store.records.proposals import plan_from

Ids = Sequence[str] | sa.Select[Any]

HEAD_COLUMNS: list[sa.ColumnElement[Any]] = [
    *(actions.c[name] for name in ("number", "id", "action", "user", "applied_at")),
    # Other actions' parameters may be long, and no head needs them.
    sa.case((actions.c.action == SYNC, actions.c.parameters)).label("parameters"),
]
"""The columns of the actions that `bare_entry` reads."""
_PROPOSAL_HEAD = [each for each in proposals.c if each.name not in ("plan", "files")]
_CHANGE = changes.c.kind, changes.c.type, changes.c.key, changes.c.before, changes.c.after


@dataclass(frozen=True)
class StoredEntry:
    """One action or proposal, with its hidden values."""

    head: Entry
    """Who submitted and decided it, and when. It holds nothing of the plan."""
    plan: Plan
    number: int | None
    """Its number in the history, or None if it has not been applied."""


def stored_entry(reader: Reader, id: str) -> StoredEntry | None:
    """Return the action or proposal with this id, or None if there is none."""
    return stored_entries(reader, [id]).get(id) if is_id(id) else None


def stored_entries(reader: Reader, ids: Ids) -> dict[str, StoredEntry]:
    """Return the actions and proposals that have these ids, by id."""
    is_applied = sa.exists().where(actions.c.id == proposals.c.id)
    plan = sa.case((~is_applied, proposals.c.plan)).label("plan")
    query = sa.select(*_PROPOSAL_HEAD, plan).where(proposals.c.id.in_(ids))
    proposed = {row.id: row for row in reader.rows(query)}
    found = {
        id: StoredEntry(_proposal_head(row), plan_from(row, reader), None)
        for id, row in proposed.items()
        if row.plan is not None
    }
    applied = reader.rows(sa.select(actions).where(actions.c.id.in_(ids)))
    by_number = _changes_by_number(reader, ids) if applied else {}
    for row in applied:
        head = _with_decision(bare_entry(reader, row), proposed.get(row.id))
        found[row.id] = StoredEntry(head, _plan_of(row, by_number[row.number]), row.number)
    return found


def stored_parts(reader: Reader, batch: str) -> tuple[list[StoredEntry], int]:
    """Return a batch's actions and proposals in order, and how many of its objects are not done.

    Those that a refresh has withdrawn are listed only if the batch has no others.
    """
    c = batch_items.c
    items = reader.rows(sa.select(c.id, c.status).where(c.batch == batch).order_by(c.position))
    found = stored_entries(reader, sa.select(c.id).where(c.batch == batch))
    parts = [found[id] for id, _ in items if id in found]
    if not reader.lacks(refreshes):
        moved = reader.rows(sa.select(refreshes.c.id).where(refreshes.c.batch == batch))
        withdrawn = {id for (id,) in moved}
        parts = [each for each in parts if each.head.id not in withdrawn] or parts
    return parts, sum(status != "done" for _, status in items)


def stored_head(reader: Reader, id: str) -> Entry | None:
    """Return the head of an action or proposal, without loading its plan, or None."""
    proposed = reader.rows(sa.select(*_PROPOSAL_HEAD).where(proposals.c.id == id))
    proposal = proposed[0] if proposed else None
    if applied := reader.rows(sa.select(*HEAD_COLUMNS).where(actions.c.id == id)):
        return _with_decision(bare_entry(reader, applied[0]), proposal)
    return _proposal_head(proposal) if proposal else None


def stored_changes(reader: Reader, number: int, *only: sa.ColumnElement[bool]) -> list[Change]:
    """Return the stored changes of the action with this number that meet the conditions."""
    query = sa.select(*_CHANGE).where(changes.c.action_number == number, *only)
    return [
        change_from_columns(reader, *row) for row in reader.rows(query.order_by(changes.c.position))
    ]


def bare_entry(reader: Reader, action: sa.Row[Any]) -> Entry:
    """Return the entry for a row of the actions, without its counts, changes and details."""
    at = TIMESTAMP.decode(action.applied_at)
    entry = Entry(action.id, "applied", action.action, action.user, at, {})
    parameters = json.loads(action.parameters) if action.action == SYNC else {}
    if not is_folder_sync(action.action, parameters):
        return entry
    entry = replace(entry, live_folder=parameters[LIVE_FOLDER])
    if RENAMED in parameters:
        return replace(entry, renamed=parameters[RENAMED])
    c = changes.c
    query = sa.select(c.key, c.kind).where(c.action_number == action.number)
    rows = reader.rows(query.where(c.kind.in_(OUTCOMES)).order_by(c.position))
    files = {json.loads(key): parameters.get(OUTCOME, OUTCOMES[kind]) for key, kind in rows}
    return replace(entry, files=files)


def row_of(reader: Reader, table: sa.Table, id: str) -> sa.Row[Any] | None:
    """Return the row with this id, or None if there is none or if the text is no id."""
    rows = reader.rows(sa.select(table).where(table.c.id == id)) if is_id(id) else []
    return rows[0] if rows else None


def _changes_by_number(reader: Reader, ids: Ids) -> dict[int, list[Change]]:
    number = changes.c.action_number
    query = sa.select(number, *_CHANGE).join(actions).where(actions.c.id.in_(ids))
    found = defaultdict(list)
    for action_number, *change in reader.rows(query.order_by(number, changes.c.position)):
        found[action_number].append(change_from_columns(reader, *change))
    return found


def _plan_of(action: sa.Row[Any], own_changes: list[Change]) -> Plan:
    warnings, parameters = json.loads(action.warnings), json.loads(action.parameters)
    plan = Plan(action.action, own_changes, warnings, action.output, parameters, action.code)
    return plan.with_diffs(file_diffs.validate_json(action.diffs))


def _proposal_head(row: sa.Row[Any]) -> Entry:
    at = TIMESTAMP.decode(row.submitted_at)
    return _with_decision(Entry(row.id, row.status, row.action, row.user, at, {}), row)


def _with_decision(entry: Entry, proposal: sa.Row[Any] | None) -> Entry:
    if proposal is None:
        return entry
    return replace(
        entry,
        approvers=json.loads(proposal.approvers),
        submitted_at=TIMESTAMP.decode(proposal.submitted_at),
        decided_by=proposal.decided_by,
        decided_at=proposal.decided_at and TIMESTAMP.decode(proposal.decided_at),
        reason=proposal.reason,
    )
