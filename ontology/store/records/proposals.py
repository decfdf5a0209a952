"""Stores proposals, which are plans that wait for approval, and the decisions on them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import TypeAdapter

from ontology.edits import EditKind
from ontology.errors import Refused
from ontology.media import File, UploadSource
from ontology.plan import FileDiff, Plan, Values, files_in
from ontology.reads import Read
from ontology.store.db.ids import new_id
from ontology.store.db.tables import proposals
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import change_fields, change_from
from ontology.store.records.overviews import drop_overview
from ontology.values import to_wire

Approvers = Sequence[Sequence[str]]
"""Whoever approves must hold one role from each of these sets of roles."""
Status = Literal["proposed", "applied", "rejected"]


class AlreadyDecided(Refused):
    """A proposal no longer waits."""


@dataclass(frozen=True)
class _StoredPlan:
    """A proposal's plan, as it is kept in JSON. These fields are part of the storage format."""

    changes: list[tuple[EditKind, str, Any, Values | None, Values | None]]
    automatic: dict[int, list[str]]
    """The properties that a default or an `onupdate` set, by the position of their change."""
    uploads: list[tuple[UploadSource, File]]
    reads: list[Read]
    warnings: list[str]
    output: str
    parameters: Values
    code: str | None
    diffs: list[FileDiff]
    has_full_diffs: bool = False
    """False in a proposal of an earlier version, which compared only text and cells."""
    calls: list[str] | None = None
    """None in a proposal of an earlier version, which kept only `parameters`."""
    given_files: list[tuple[UploadSource, File]] = field(default_factory=list)


_stored_plans = TypeAdapter(_StoredPlan)


def store_proposal(
    connection: sa.Connection, plan: Plan, user: str | None, approvers: Approvers
) -> str:
    """Store the plan, hidden values included, as a waiting proposal. Return the proposal's id."""
    changes = plan.revealed().changes
    automatic = {n: list(plan.automatic.get(each.target, ())) for n, each in enumerate(changes)}
    stored = _StoredPlan(
        [change_fields(each) for each in changes],
        {position: names for position, names in automatic.items() if names},
        [(each.source, each.file) for each in plan.uploads],
        list(plan.reads),
        plan.own_warnings(),
        plan.output,
        plan.parameters,
        plan.code,
        plan.diffs,
        has_full_diffs=True,
        calls=list(plan.calls or ()),
        given_files=[(each.source, each.file) for each in plan.given_files],
    )
    digests = {each.file.sha256 for each in files_in(plan.changes)}
    digests |= {each.file.sha256 for each in plan.given_files}
    proposal_id = new_id()
    entry = proposals.insert().values(
        id=proposal_id,
        action=plan.action,
        user=user,
        submitted_at=datetime.now(UTC),
        status="proposed",
        approvers=json.dumps(approvers),
        files=json.dumps(sorted(digests)),
        plan=to_wire(stored).decode(),
    )
    connection.execute(entry)
    return proposal_id


def plan_from(row: sa.Row[Any], reader: Reader) -> Plan:
    """Return a proposal's plan, hidden values included. `reader` can then read its uploads."""
    stored = _stored_plans.validate_json(row.plan)
    changes = [change_from(*each, reader) for each in stored.changes]
    plan = Plan(row.action, changes, stored.warnings, stored.output, stored.parameters, stored.code)
    return replace(
        plan,
        uploads=[reader.adopt(file, source) for source, file in stored.uploads],
        automatic={changes[position].target: names for position, names in stored.automatic.items()},
        reads=stored.reads,
        has_outdated_diffs=not stored.has_full_diffs,
        calls=stored.calls,
        given_files=[reader.stored(file, source) for source, file in stored.given_files],
    ).with_diffs(stored.diffs)


def decide(
    connection: sa.Connection, id: str, status: Status, by: str | None, reason: str | None = None
) -> None:
    """Mark a waiting proposal as applied or rejected.

    Raise `Refused` if it has been decided, so that only one of several concurrent deciders
    succeeds.
    """
    own = proposals.c.id == id
    decision = {
        "status": status,
        "decided_by": by,
        "decided_at": datetime.now(UTC),
        "reason": reason,
    }
    pending = proposals.update().where(own, proposals.c.status == "proposed")
    if not connection.execute(pending.values(decision)).rowcount:
        raise already_decided(id, connection.scalar(sa.select(proposals.c.status).where(own)))
    drop_overview(connection, id)


def already_decided(id: str, status: str | None, successor: str | None = None) -> AlreadyDecided:
    """Return the error for a proposal that no longer waits. `successor` is its refresh's id."""
    is_replaced = successor and status == "rejected"
    outcome = f"was refreshed as {successor}" if is_replaced else f"has already been {status}"
    return AlreadyDecided(f"The proposal {id} {outcome}, so nothing was done.")
