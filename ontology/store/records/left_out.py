"""Stores the changes of a proposal or a batch that an approver left out."""

from collections.abc import Sequence

import sqlalchemy as sa

from ontology.plan import Change
from ontology.store.db.chunks import ROWS_PER_WRITE, chunks
from ontology.store.db.tables import left_out, proposals
from ontology.store.read.reader import Reader
from ontology.store.records.change_json import change_from_columns
from ontology.store.records.history import change_columns

_CHANGE = ("kind", "type", "key", "before", "after")


def store_left_out(
    connection: sa.Connection, id: str, proposal: str, changes: Sequence[Change]
) -> None:
    """Record these changes of a proposal as left out of `id`, which is its own or its batch's."""
    rows = (
        dict(zip(_CHANGE, change_columns(each), strict=True), position=position)
        for position, each in enumerate(changes)
    )
    for some in chunks(rows, ROWS_PER_WRITE):
        connection.execute(left_out.insert().values(id=id, proposal=proposal), some)


def has_left_out(reader: Reader, id: str) -> bool:
    """Return whether anything was left out of a proposal or a batch, whatever the grants."""
    query = sa.select(left_out.c.id).where(left_out.c.id == id).limit(1)
    return not reader.lacks(left_out) and bool(reader.rows(query))


def stored_left_out(reader: Reader, id: str) -> tuple[list[Change], str | None]:
    """Return what was left out of a proposal or a batch, whatever the grants, and the reason."""
    if reader.lacks(left_out):
        return [], None
    c = left_out.c
    query = sa.select(left_out, proposals.c.reason).join(proposals).where(c.id == id)
    rows = reader.rows(query.order_by(proposals.c.submitted_at, c.proposal, c.position))
    # A batch may have been approved in several goes, each with a reason of its own.
    reasons = dict.fromkeys(each.reason for each in rows if each.reason)
    changes = [change_from_columns(reader, x.kind, x.type, x.key, x.before, x.after) for x in rows]
    return changes, "\n".join(reasons) or None
