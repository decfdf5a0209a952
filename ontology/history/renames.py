"""Follows objects through the renames of their files in a live folder."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, partial
from typing import Any

import sqlalchemy as sa

from ontology.history.folder_sync import RENAMED, is_folder_sync
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import actions, changes
from ontology.store.read.reader import Reader
from ontology.values import to_record


def renamed_since(id: str, type_name: str, keys: Iterable[Any], reader: Reader) -> dict[Any, Any]:
    """Return the present key of each of these objects that has been renamed since an action.

    One that has then been deleted in some other way is left out. Grants are ignored.
    """
    [(number,)] = reader.rows(sa.select(actions.c.number).where(actions.c.id == id))
    renames_in = cache(partial(_renames_in, reader))
    present = {}
    # Each object's latest known key, with the number of the action at which it had that key.
    followed = {key: (key, number) for key in keys}
    while followed:
        deletions = _deletions(reader, type_name, {key for key, _ in followed.values()}, number)
        renamed_again = {}
        for first_key, (key, since) in followed.items():
            deleted_by = min((x for x in deletions[to_record(key)] if x > since), default=None)
            if deleted_by is None:
                present[first_key] = key
            elif key in renames_in(deleted_by):
                renamed_again[first_key] = renames_in(deleted_by)[key], deleted_by
        followed = renamed_again
    return {first_key: key for first_key, key in present.items() if key != first_key}


def _deletions(
    reader: Reader, type_name: str, keys: Collection[Any], after: int
) -> defaultdict[str, list[int]]:
    """Return the numbers of the later actions that deleted these objects, by recorded key."""
    c = changes.c
    query = sa.select(c.key, c.action_number).where(
        c.type == type_name, c.kind == "delete", c.action_number > after
    )
    deletions = defaultdict(list)
    for some in chunks(map(to_record, keys), MOST_PARAMETERS):
        for key, number in reader.rows(query.where(c.key.in_(some))):
            deletions[key].append(number)
    return deletions


def _renames_in(reader: Reader, number: int) -> dict[Any, Any]:
    """Return the new key of each object that an action renamed, by its old key."""
    query = sa.select(actions.c.action, actions.c.parameters).where(actions.c.number == number)
    [(action, recorded)] = reader.rows(query)
    parameters = json.loads(recorded)
    return parameters.get(RENAMED, {}) if is_folder_sync(action, parameters) else {}
