"""Finds the latest decision on a proposal or a batch, for a reviewer who came too late."""

from typing import NamedTuple

import sqlalchemy as sa

from ontology.store.db.tables import batch_items, proposals
from ontology.store.read.reader import Reader
from ontology.store.records.proposals import Status


class Decision(NamedTuple):
    """An approval or a rejection."""

    status: Status
    by: str | None
    """Who decided, or None for the owner."""
    reason: str | None


def latest_decision(reader: Reader, id: str) -> Decision | None:
    """Return a proposal's decision, or the latest on a part of a batch, whatever the grants."""
    c = proposals.c
    ids = (
        sa.select(batch_items.c.id)
        .where(batch_items.c.batch == id)
        .union(sa.select(sa.literal(id)))
    )
    query = sa.select(c.status, c.decided_by, c.reason).where(c.id.in_(ids), c.status != "proposed")
    rows = reader.rows(query.order_by(c.decided_at.desc()).limit(1))
    return Decision(*rows[0]) if rows else None
