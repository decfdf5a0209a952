"""Counts the files and warnings of the actions on one page of the history."""

from dataclasses import replace
from typing import TYPE_CHECKING

import sqlalchemy as sa

from ontology.history.entries import Entry, deserves_overview, is_large
from ontology.history.stored_entries import stored_entries
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import actions, changes

if TYPE_CHECKING:
    from ontology.history.log import Log


def with_facts(entries: list[Entry], log: "Log") -> list[Entry]:
    """Return the entries, with the numbers of files and warnings in those of single actions.

    A large action that has no overview is left as it is, since reading it would take long.
    """
    known: dict[str, Entry] = {}
    unread = []
    for entry in (each for each in entries if each.batch != each.id):
        if deserves_overview(entry) and (quick := log.overviewed(entry.id)):
            known[entry.id] = quick.entry
        elif not is_large(entry):
            unread.append(entry.id)
    for ids in chunks(unread, MOST_PARAMETERS):
        stored = stored_entries(log.reader, _with_files_or_warnings(log, ids))
        known |= {each.id: each for each in log.viewer.entries([*stored.values()])}
    facts = (known.get(each.id, each) for each in entries)
    return [
        replace(entry, file_count=each.file_count, warning_count=each.warning_count)
        for entry, each in zip(entries, facts, strict=True)
    ]


def _with_files_or_warnings(log: "Log", ids: list[str]) -> list[str]:
    """Return those of these actions that may have any, so that the others need not be read."""
    c = actions.c
    holders = (each.name for each in log.reader.schema if each.media)
    has_holder = sa.or_(sa.false(), *(c.counts.contains(f'"{name}":') for name in holders))
    own = changes.c.action_number == c.number
    has_file = has_holder & sa.exists().where(own, changes.c.after.contains('"sha256"'))
    query = sa.select(c.id).where(c.id.in_(ids), (c.warnings != "[]") | has_file)
    return [id for (id,) in log.reader.rows(query)]
