"""Finds out whether what a proposal's code read has changed, wherever that is cheap to know.

Approving repeats every read. A list of proposals cannot afford that, so this repeats only a few
quick ones, and only of the types that a later action has changed.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

import sqlalchemy as sa

from ontology.errors import ProjectError
from ontology.history.causes import latest_change
from ontology.history.entries import EntrySummary, LaterChange
from ontology.history.staleness import MOST_TOLD
from ontology.reads import Read
from ontology.schema.kinds import TIMESTAMP
from ontology.store.commit.conflicts import Conflicts
from ontology.store.db.tables import actions
from ontology.store.planning.redaction import Redactor
from ontology.store.read.reader import Reader
from ontology.store.search.searches import searches_files

if TYPE_CHECKING:
    from ontology.history.log import Log

_MOST_ACTIONS = 100
_MOST_LOOKUPS = 200
_MOST_QUERIES = 10
_LARGEST_TABLE = 2000


def changed_reads(
    log: "Log", reads: Iterable[Read], submitter: str | None, since: datetime
) -> list[LaterChange]:
    """Return the first few of the cheap reads that would now give the submitter another answer."""
    viewer = log.reader
    if log.user_named is None or not (changed := _types_changed(viewer, since)):
        return []
    try:
        user = log.user_named(submitter)
    except ProjectError:  # They are no longer a user, so nobody can approve it anyway.
        return []
    doubtful = [each for each in reads if each.types() & changed]
    with viewer.as_user(user) as reader:
        conflicts = Conflicts(reader, viewer)
        moved = islice(filter(conflicts.has_moved, _cheap(doubtful, viewer)), MOST_TOLD)
        by_name = {conflicts.named(each): each for each in moved}
    return [
        LaterChange(f"What its code read has changed: {name}", _cause(read, log, since))
        for name, read in by_name.items()
    ]


def repeatable_reads(reads: Iterable[Read]) -> list[Read]:
    """Return the few reads that `changed_reads` could ever repeat, whichever types change."""
    counts: Counter[tuple[bool, frozenset[str]]] = Counter()
    kept = []
    for read in reads:
        is_query = bool(read.select or read.aggregation)
        kind = is_query, frozenset(read.types())
        counts[kind] += 1
        if counts[kind] <= (_MOST_QUERIES if is_query else _MOST_LOOKUPS):
            kept.append(read)
    return kept


def _types_changed(reader: Reader, since: datetime) -> set[str]:
    """Return the types that actions have changed since a time or, after many actions, all types."""
    latest = sa.select(actions.c.applied_at, actions.c.counts).order_by(actions.c.number.desc())
    rows = reader.rows(latest.limit(_MOST_ACTIONS))
    later = [row for row in rows if TIMESTAMP.decode(row.applied_at) >= since]
    if len(later) == _MOST_ACTIONS:
        return set(reader.schema.types)
    return {name for row in later for name in json.loads(row.counts)}


def _cheap(reads: list[Read], reader: Reader) -> Iterator[Read]:
    """Yield the first lookups by key, and the first queries of small tables that search no file."""

    @cache
    def is_small(type_name: str) -> bool:
        if (type_schema := reader.schema.types.get(type_name)) is None:
            return False
        beyond = sa.select(sa.literal(1)).select_from(type_schema.table).offset(_LARGEST_TABLE)
        return not reader.rows(beyond.limit(1))

    queries = [(each, query) for each in reads if (query := each.select or each.aggregation)]
    yield from islice((x for x in reads if not (x.select or x.aggregation)), _MOST_LOOKUPS)
    for read, query in queries[:_MOST_QUERIES]:
        if all(map(is_small, read.types())) and not searches_files(query.where, reader.schema):
            yield read


def _cause(read: Read, log: "Log", since: datetime) -> EntrySummary | None:
    """Return the later action that changed a read's answer, if the user sees which it was."""
    if not log.names_causes:
        return None
    type_schema = log.reader.schema.types.get(read.type)
    if type_schema is None or not Redactor(log.reader).shows_type(read.type):
        return None
    if read.select or read.aggregation:
        later = [each for each in log.entries(2, target=(read.type, None)) if each.at >= since]
        return later[0].abridged() if len(later) == 1 and len(read.types()) == 1 else None
    latest = latest_change(log, (read.type, type_schema.key.operand(read.key)))
    return latest.abridged() if latest and latest.at >= since else None
