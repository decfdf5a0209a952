"""Links a stale proposal with the one that replaces it, as one user may see them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import sqlalchemy as sa

from ontology.differences import Counterparts
from ontology.history.entries import Entry
from ontology.history.visibility import through_grants
from ontology.plan import Change, Difference
from ontology.store.db.tables import batch_items, proposals, refreshes
from ontology.store.read.reader import Reader
from ontology.store.records.refreshes import counterparts_from
from ontology.values import to_record

_MOST_QUICK_PARTS = 200
_LONGEST_QUICK_JSON = 30_000


def with_successor(entry: Entry, reader: Reader) -> Entry:
    """Return the entry with whether a refresh has withdrawn it, and what replaces it."""
    if not entry.approvers or reader.lacks(refreshes):
        return entry
    is_batch = entry.batch == entry.id
    is_withdrawn = entry.status == "rejected" and not _has_rejection(entry.id, is_batch, reader)
    successor = None if entry.parameters is None else successor_of(entry.id, reader)
    return replace(entry, is_withdrawn=is_withdrawn, replaced_by=successor)


def with_predecessor(entry: Entry, reader: Reader, *, is_quick: bool = False) -> Entry:
    """Return the entry with the proposal that it replaces, and how it differs from that one.

    With `is_quick`, differences that would take long to load are None.
    """
    if not entry.approvers or reader.lacks(refreshes):
        return entry
    is_batch = entry.batch == entry.id
    c = refreshes.c
    own = (c.new_batch if is_batch else c.new_id) == entry.id
    sizes = sa.select(c.batch if is_batch else c.id, sa.func.length(c.changes)).where(own)
    if not (rows := reader.rows(sizes.limit(_MOST_QUICK_PARTS + 1))):
        return entry
    entry = replace(entry, replaces=rows[0][0])
    is_long = len(rows) > _MOST_QUICK_PARTS or sum(size for _, size in rows) > _LONGEST_QUICK_JSON
    if is_quick and is_long:
        return replace(entry, differences=None)
    stored = reader.rows(sa.select(c.changes).where(own).order_by(c.id))
    unlike = [each for (text,) in stored for each in counterparts_from(text, reader)]
    return replace(entry, differences=_visible_differences(unlike, reader))


def successor_of(id: str, reader: Reader) -> str | None:
    """Return the id of what replaces a proposal or, most lately, a part of a batch, or None."""
    if reader.lacks(refreshes):
        return None
    c = refreshes.c
    successor = sa.case((c.id == id, c.new_id), else_=sa.func.coalesce(c.new_batch, c.new_id))
    query = sa.select(successor).join_from(refreshes, proposals, proposals.c.id == c.id)
    query = query.where((c.id == id) | (c.batch == id), c.new_id.is_not(None))
    rows = reader.rows(query.order_by(proposals.c.decided_at.desc()).limit(1))
    return rows[0][0] if rows else None


def _has_rejection(id: str, is_batch: bool, reader: Reader) -> bool:
    """Return whether a person, and not a refresh, has rejected the proposal or a part of it."""
    ids = sa.select(batch_items.c.id).where(batch_items.c.batch == id) if is_batch else [id]
    is_withdrawn = sa.exists().where(refreshes.c.id == proposals.c.id)
    rejected = sa.select(proposals.c.id).where(proposals.c.status == "rejected", ~is_withdrawn)
    return bool(reader.rows(rejected.where(proposals.c.id.in_(ids)).limit(1)))


def _visible_differences(unlike: Sequence[Counterparts], reader: Reader) -> list[Difference]:
    """Compare the changes as the user sees them, so that a hidden value makes no difference."""
    old = _as_shown([each.old for each in unlike if each.old], reader)
    new = _as_shown([each.new for each in unlike if each.new], reader)
    shown = (replace(each, old=old(each.old), new=new(each.new)) for each in unlike)
    return [difference for each in shown for difference in each.differences()]


def _as_shown(changes: list[Change], reader: Reader) -> Callable[[Change | None], Change | None]:
    """Return a function that gives one of these changes as the user sees it, or None."""

    def subject(change: Change) -> str:
        return to_record([change.kind, *change.target, change.far_end])

    visible = {subject(each): each for each in through_grants(changes, reader)}
    return lambda change: change and visible.get(subject(change))
