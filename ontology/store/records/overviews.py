"""Stores the overview of a large entry: what its first page and its row in a list show.

An overview is worked out from the other tables, so it can be dropped at any time.
"""

from dataclasses import asdict, dataclass
from typing import Any, Literal

import sqlalchemy as sa

from ontology.store.db.database import Database, retry_on_contention
from ontology.store.db.ids import is_id
from ontology.store.db.tables import batch_items, overviews, proposals
from ontology.store.read.reader import Reader

OVERVIEW_VERSION = 1
"""Raise it when an overview's fields, or the way that a review groups changes, are changed."""

OverviewPart = Literal["facts", "review", "objects", "rest"]

_ID = sa.bindparam("subject", type_=sa.Text)
_BATCH = sa.select(batch_items.c.batch).where(batch_items.c.id == _ID).limit(1).scalar_subquery()
_DROP = overviews.delete().where(overviews.c.id.in_([_ID, _BATCH]))


@dataclass(frozen=True)
class OverviewRecord:
    """The parts of an overview, each as JSON, which are read one at a time."""

    facts: str
    review: str
    objects: str
    rest: str


def store_overview(database: Database, id: str, record: OverviewRecord, waiting: int) -> None:
    """Store an overview that was made while this many proposals of the entry were waiting.

    Do nothing if one of them has been decided since.
    """

    def transaction() -> None:
        with database.writing() as connection:
            if connection.scalar(_count_waiting(id)) != waiting:
                return
            connection.execute(overviews.delete().where(overviews.c.id == id))
            values = {"id": id, "version": OVERVIEW_VERSION, **asdict(record)}
            connection.execute(overviews.insert().values(values))
            database.commit(connection)

    retry_on_contention(transaction)


def overview_part(reader: Reader, id: str, part: OverviewPart) -> str | None:
    """Return a part of an overview, whatever the grants, or None if it is missing or outdated."""
    if not is_id(id) or reader.lacks(overviews):
        return None
    is_current = overviews.c.version == OVERVIEW_VERSION
    rows = reader.rows(sa.select(overviews.c[part]).where(overviews.c.id == id, is_current))
    return rows[0][0] if rows else None


def drop_overview(connection: sa.Connection, id: str) -> None:
    """Drop the overview of a proposal and, if it is a part of a batch, that of the batch."""
    connection.execute(_DROP, {"subject": id})


def drop_all_overviews(connection: sa.Connection) -> None:
    connection.execute(overviews.delete())


def _count_waiting(id: str) -> sa.Select[Any]:
    parts = sa.select(batch_items.c.id).where(batch_items.c.batch == id)
    ids = sa.union_all(parts, sa.select(sa.literal(id, sa.Text)))
    return sa.select(sa.func.count()).where(
        proposals.c.id.in_(ids), proposals.c.status == "proposed"
    )
