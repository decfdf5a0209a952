"""Finds in the history which versions of a file have come from a live folder."""

import json

import sqlalchemy as sa

from ontology.history.folder_sync import SYNC, is_folder_sync
from ontology.store.db.tables import actions, changes
from ontology.store.read.reader import Reader
from ontology.values import to_record


def pulled_digests(reader: Reader, type_name: str, property: str, key: str) -> set[str]:
    """Return the SHA-256 of each version of a file that a sync recorded. No grant applies."""
    query = (
        sa.select(actions.c.parameters, changes.c.before, changes.c.after)
        .join_from(changes, actions)
        .where(changes.c.type == type_name, changes.c.key == to_record(key))
        .where(actions.c.action == SYNC)
    )
    files = (
        (json.loads(values or "null") or {}).get(property)
        for parameters, *sides in reader.rows(query)
        if is_folder_sync(SYNC, json.loads(parameters))
        for values in sides
    )
    return {each["sha256"] for each in files if isinstance(each, dict)}
