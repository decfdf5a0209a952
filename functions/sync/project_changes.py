"""Finds the files of a live folder's type that differ from their bases, from the database alone."""

import sqlalchemy as sa

from functions.sync.disk.live_folders import LiveFolder
from ontology.store.db.dialect import raw
from ontology.store.db.tables import sync_bases
from ontology.store.records.sync_bases import count_bases
from ontology.store.store import Store

_DIGEST_POSITION = len('{"sha256":"') + 1


def changed_in_project(store: Store, live: LiveFolder) -> set[str]:
    """Return the paths that the project may have added, edited or deleted, or is pushing.

    If there are none, the database sends no row, however many files there are.
    """
    type_schema, bases = store.schema.types[live.type], sync_bases.c
    key, file = type_schema.key.column, type_schema.properties[live.property].column
    # If another program wrote the JSON in another way, its file merely seems to have changed.
    digest = sa.func.substr(sa.cast(file, sa.Text), _DIGEST_POSITION, 64)
    is_unchanged = bases.pushing.is_(None) & (digest == bases.sha256)
    with_base = sa.select(bases.path).where(bases.type == live.type)
    differing = with_base.outerjoin(key.table, key == bases.path).where(is_unchanged.is_not(True))
    with store.database.reading() as connection:
        changed = set(connection.scalars(differing))
        files = connection.scalar(sa.select(sa.func.count(file)))
        if changed or files != count_bases(connection, live.type):
            held = set(connection.scalars(sa.select(raw(key)).where(file.is_not(None))))
            changed |= held.difference(connection.scalars(with_base))
    return changed
