"""Stores the base of each file of a live folder: the last version on which both sides agreed."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import sqlalchemy as sa

from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import sync_bases as bases

DELETION = "deletion"
"""The value of `pushing` for a file that is being deleted from the folder."""


class Base(NamedTuple):
    """The version of a file that both sides last had. `Base()` means that there is none."""

    sha256: str | None = None
    fingerprint: int = 0
    """The fingerprint that the folder's file had with that content, if it is known."""
    identity: str = ""
    """What tells the folder's file from any other, under any name, if it is known."""
    pushing: str | None = None
    """The SHA-256 of a version that may or may not have replaced it in the folder since."""


def read_bases(
    connection: sa.Connection, type_name: str, paths: Collection[str]
) -> Iterator[tuple[str, Base]]:
    """Yield each of these paths that has a base, with that base."""
    query = sa.select(bases.c.path, *bases.c[Base._fields]).where(bases.c.type == type_name)
    for some in chunks(paths, MOST_PARAMETERS):
        for path, *values in connection.execute(query.where(bases.c.path.in_(some))):
            yield path, Base(*values)


def read_fingerprints(connection: sa.Connection, type_name: str) -> dict[str, int]:
    """Return the fingerprint of every base, by its path."""
    query = sa.select(bases.c.path, bases.c.fingerprint).where(bases.c.type == type_name)
    with connection.execute(query) as result:
        return dict(result.cursor.fetchall())  # The driver's own rows are much quicker to make.


def count_bases(connection: sa.Connection, type_name: str) -> int:
    return connection.scalar(sa.select(sa.func.count()).where(bases.c.type == type_name)) or 0


def write_bases(connection: sa.Connection, type_name: str, new: Mapping[str, Base]) -> None:
    """Replace the bases of these paths."""
    for some in chunks(new, MOST_PARAMETERS):
        connection.execute(bases.delete().where(bases.c.type == type_name, bases.c.path.in_(some)))
    rows = [
        {"type": type_name, "path": path, **base._asdict()}
        for path, base in new.items()
        if base.sha256 or base.pushing
    ]
    if rows:
        connection.execute(bases.insert(), rows)


def forget_bases(connection: sa.Connection, type_name: str) -> None:
    """Drop all the bases of a folder, so that its next sync is like a first one."""
    connection.execute(bases.delete().where(bases.c.type == type_name))
