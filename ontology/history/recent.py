"""Cheap questions about the end of the history, for a process that polls for others' commits."""

from collections.abc import Collection

import sqlalchemy as sa

from ontology.store.db.tables import actions, changes
from ontology.store.read.reader import Reader


def latest_number(reader: Reader) -> int:
    """Return the number of the latest action, or 0 if there is none."""
    [(number,)] = reader.rows(sa.select(sa.func.max(actions.c.number)))
    return int(number or 0)


def types_changed(reader: Reader, after: int, up_to: int) -> Collection[str]:
    """Return the names of the types that the actions with numbers in this range changed."""
    is_in_range = changes.c.action_number.between(after + 1, up_to)
    return [
        name for (name,) in reader.rows(sa.select(changes.c.type).where(is_in_range).distinct())
    ]
