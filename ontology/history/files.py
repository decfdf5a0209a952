"""Decides whether a user may see the file that a rid names."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import sqlalchemy as sa

from ontology.errors import UnknownName, brief
from ontology.history.diffs import is_held
from ontology.history.log import Log
from ontology.history.visibility import through_grants
from ontology.media import Media
from ontology.plan import Change
from ontology.store.db.ids import is_id
from ontology.store.db.tables import actions, batch_items, changes, proposals
from ontology.store.records.proposals import plan_from


def visible_file(log: Log, rid: str, entry_id: str | None = None) -> Media:
    """Return the file that `rid` names, if the log's user may see it.

    The right to a file comes from the object or upload that holds it, or from the action or
    proposal `entry_id`, if the user sees the file there. Raise the same `UnknownName` whether the
    rid is malformed, the file is absent or the file is hidden.
    """
    try:
        media = Media.parse(rid, log.reader)
        # The holder is checked first. Reading a proposal makes all its uploads traceable, even
        # those of changes that the user cannot see.
        if is_held(log.reader, media) or (entry_id and _entry_shows(log, entry_id, media)):
            return media
    except (ValueError, UnknownName):
        pass
    raise UnknownName(f"{brief(rid)} leads to no file.")


def _entry_shows(log: Log, id: str, media: Media) -> bool:
    """Return whether the user sees the file in a change of this action, proposal or batch.

    Only the records that name the file are read, since the console asks once for each page of it.
    """
    if not (is_id(id) and media.file.sha256.isalnum()):
        return False
    members = sa.select(batch_items.c.id).where(batch_items.c.batch == id)
    ids = sa.union(members, sa.select(sa.literal(id)))
    found = chain(_applied_changes(log, ids, media), _proposed_changes(log, ids, media))
    return any(_holds(change, media) for change in found)


def _applied_changes(log: Log, ids: sa.CompoundSelect[Any], media: Media) -> Iterator[Change]:
    """Yield the visible changes of these applied actions that name the file's content."""
    digest = media.file.sha256
    names_file = changes.c.before.contains(digest) | changes.c.after.contains(digest)
    has_change = sa.exists().where(changes.c.action_number == actions.c.number, names_file)
    numbers = sa.select(actions.c.number).where(actions.c.id.in_(ids), has_change)
    for (number,) in log.reader.rows(numbers):
        yield from through_grants(log.stored_changes(number, names_file), log.reader, number)


def _proposed_changes(log: Log, ids: sa.CompoundSelect[Any], media: Media) -> Iterator[Change]:
    """Yield the visible changes that hold the file, of these waiting or rejected proposals."""
    stores_file = proposals.c.files.contains(media.file.sha256)
    replaces_file = proposals.c.plan.contains(media.rid, autoescape=True)
    unapplied = proposals.c.id.in_(ids) & (proposals.c.status != "applied")
    for row in log.reader.rows(sa.select(proposals).where(unapplied, stores_file | replaces_file)):
        holding = [each for each in plan_from(row, log.reader).changes if _holds(each, media)]
        yield from through_grants(holding, log.reader)


def _holds(change: Change, media: Media) -> bool:
    return any(media in side.values() for side in (change.before, change.after) if side)
