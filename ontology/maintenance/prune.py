"""Drops old history, and the files that nothing refers to any more."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from ontology.errors import InvalidValue
from ontology.store.db.database import retry_on_contention
from ontology.store.db.tables import (
    actions,
    batch_items,
    batches,
    changes,
    idempotency_keys,
    proposals,
    refreshes,
    staged_uploads,
    summaries,
    sync_bases,
    sync_conflicts,
)
from ontology.store.media.blobs import drop_blobs, sweep
from ontology.store.migrations import definitions
from ontology.store.records.overviews import drop_all_overviews
from ontology.store.search.stored_texts import drop_unused_texts
from ontology.store.store import Store

_DIGEST = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True)
class Pruned:
    """The counts of what was dropped or, for a preview, would be."""

    actions: int
    proposals: int
    files: int
    file_bytes: int


def prune(store: Store, before: datetime, *, preview: bool) -> Pruned:
    """Drop the history from before a time, and then the files that nothing refers to.

    A time with no zone is in UTC. A preview counts the same, and drops nothing.
    """
    before = _in_utc(before)

    def transaction() -> Pruned:
        with store.database.writing() as connection:
            pruned = Pruned(*_drop_history(connection, before), *_drop_files(connection, store))
            if not preview:
                store.database.commit(connection)
            return pruned

    pruned = retry_on_contention(transaction)
    if not preview:
        sweep(store.database)
    return pruned


def _in_utc(moment: datetime) -> datetime:
    if moment.tzinfo is None:
        return moment.replace(tzinfo=UTC)
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise InvalidValue(
            f"In UTC, {moment.isoformat()} falls outside the years 1 to 9999. Give a time within "
            "them, such as 2026-01-31."
        ) from None


def _drop_history(connection: sa.Connection, before: datetime) -> tuple[int, int]:
    """Drop the records from before a time. Return the numbers of actions and proposals dropped.

    A proposal that still waits is kept, with its idempotency key. A batch is kept or dropped whole.
    """
    recent = actions.alias()
    is_in_use = sa.or_(batches.c.closed_at.is_(None), recent.c.applied_at >= before)
    joined = batch_items.join(batches).outerjoin(recent, recent.c.id == batch_items.c.id)
    in_use = sa.select(batches.c.id).select_from(joined).where(is_in_use).correlate(None)
    sibling = batch_items.alias()
    kept = sa.exists().where(sibling.c.id == actions.c.id, sibling.c.batch.in_(in_use))
    is_old = (actions.c.applied_at < before) & ~kept
    old = sa.select(actions.c.number).where(is_old)
    connection.execute(changes.delete().where(changes.c.action_number.in_(old)))
    dropped = (
        connection.execute(actions.delete().where(is_old)).rowcount,
        connection.execute(proposals.delete().where(proposals.c.decided_at < before)).rowcount,
    )
    if any(dropped):  # An overview may quote what is gone, or count on an action's number.
        drop_all_overviews(connection)
    expired = staged_uploads.c.expires_at < datetime.now(UTC)
    connection.execute(staged_uploads.delete().where(expired))
    keys = idempotency_keys.c
    unused = (~sa.exists().where(table.c.id == keys.id) for table in (actions, proposals))
    connection.execute(idempotency_keys.delete().where(keys.used_at < before, *unused))
    members = (
        sa.select(batch_items.c.id).where(batch_items.c.batch == batches.c.id).correlate(batches)
    )
    gone = (~sa.exists().where(table.c.id.in_(members)) for table in (actions, proposals))
    connection.execute(batches.delete().where(batches.c.closed_at < before, *gone))
    subjects = actions, proposals, batches
    orphaned = (~sa.exists().where(table.c.id == summaries.c.id) for table in subjects)
    connection.execute(summaries.delete().where(*orphaned))
    ends = refreshes.c.id, refreshes.c.new_id
    unlinked = [~sa.exists().where(table.c.id == end) for table in subjects for end in ends]
    connection.execute(refreshes.delete().where(*unlinked))
    return dropped


def _drop_files(connection: sa.Connection, store: Store) -> tuple[int, int]:
    """Drop the files that nothing refers to. Return their number and their total size."""
    wanted = {digest for text in _mentions(connection, store) for digest in _DIGEST.findall(text)}
    sizes = drop_blobs(connection, keeping=wanted)
    drop_unused_texts(connection, store.database)
    return len(sizes), sum(sizes)


def _mentions(connection: sa.Connection, store: Store) -> Iterator[str]:
    """Yield every stored text that may name a file, even from tables no longer declared."""
    named = {(p.column.table.name, p.column.name) for each in store.schema for p in each.media}
    for table, definition in definitions.recorded(connection).items():
        media = (name for name, each in definition.columns.items() if each.family == "media")
        named |= {(table, name) for name in media}
    queries = [sa.select(sa.table(table, sa.column(name)).c[name]) for table, name in named]
    queries += [
        sa.select(c).where(c.contains("sha256")) for c in (changes.c.before, changes.c.after)
    ]
    queries += map(sa.select, (proposals.c.files, staged_uploads.c.file))
    queries += map(
        sa.select, (sync_bases.c.sha256, sync_bases.c.pushing, sync_conflicts.c.conflict)
    )
    for query in queries:
        yield from filter(None, connection.scalars(query.execution_options(yield_per=2000)))
