"""Stores the overview of a large entry: what its first page and its row in a list show.

An overview is worked out from the other tables, so it can be dropped at any time.
"""

import zlib
from dataclasses import asdict, dataclass
from functools import cache
from typing import Literal, NamedTuple

import sqlalchemy as sa

from ontology.store.db.database import Database
from ontology.store.db.ids import is_id
from ontology.store.db.tables import batch_items, overviews, proposals
from ontology.store.read.reader import Reader

_REVISION = 2
"""Raise it if, within a release, an overview's fields or a review's grouping are changed."""

OverviewPart = Literal["facts", "review", "objects", "rest"]

_ID = sa.bindparam("subject", type_=sa.Text)
_BATCH = sa.select(batch_items.c.batch).where(batch_items.c.id == _ID).limit(1).scalar_subquery()
_DROP_OWN = overviews.delete().where(overviews.c.id == _ID)
_DROP = overviews.delete().where(overviews.c.id.in_([_ID, _BATCH]))


@dataclass(frozen=True)
class OverviewRecord:
    """The parts of an overview, each as JSON, which are read one at a time."""

    facts: str
    review: str
    objects: str
    rest: str


class Unfinished(NamedTuple):
    """What may still change in an entry. Each change of it makes one of these numbers differ."""

    waiting: int
    """How many of its proposals wait."""
    not_done: int
    """How many objects of its batch are pending or have failed."""


def unfinished(reader: Reader, id: str) -> Unfinished:
    return Unfinished(*reader.rows(_count_unfinished(id))[0])


def store_overview(database: Database, id: str, record: OverviewRecord, seen: Unfinished) -> None:
    """Store an overview, unless the entry has moved on from the state `seen` that it shows.

    It is tried only once, so that it never competes for long with the writers of real data.
    """
    with database.writing() as connection:
        if Unfinished(*connection.execute(_count_unfinished(id)).one()) != seen:
            return
        drop_own_overview(connection, id)
        connection.execute(overviews.insert().values(id=id, version=_version(), **asdict(record)))
        database.commit(connection)


def overview_part(reader: Reader, id: str, part: OverviewPart) -> str | None:
    """Return a part of an overview, whatever the grants, or None if it is missing or outdated."""
    if not is_id(id) or reader.lacks(overviews):
        return None
    is_current = overviews.c.version == _version()
    rows = reader.rows(sa.select(overviews.c[part]).where(overviews.c.id == id, is_current))
    return rows[0][0] if rows else None


def drop_overview(connection: sa.Connection, id: str) -> None:
    """Drop the overview of a proposal and, if it is a part of a batch, that of the batch."""
    connection.execute(_DROP, {"subject": id})


def drop_own_overview(connection: sa.Connection, id: str) -> None:
    """Drop one overview without reading any batch's items, which other workers may be writing."""
    connection.execute(_DROP_OWN, {"subject": id})


def drop_all_overviews(connection: sa.Connection) -> None:
    connection.execute(overviews.delete())


@cache
def _version() -> int:
    """Return a number that differs with each release, since any may review changes differently."""
    from importlib.metadata import version

    return zlib.crc32(f"{version('ontofn')} {_REVISION}".encode()) >> 1  # It must fit an INTEGER.


def _count_unfinished(id: str) -> sa.Select[int, int]:
    parts = sa.select(batch_items.c.id).where(batch_items.c.batch == id)
    ids = sa.union_all(parts, sa.select(sa.literal(id, sa.Text)))
    count = sa.select(sa.func.count())
    waiting = count.where(proposals.c.id.in_(ids), proposals.c.status == "proposed")
    not_done = count.where(batch_items.c.batch == id, batch_items.c.status != "done")
    return sa.select(waiting.scalar_subquery(), not_done.scalar_subquery())
