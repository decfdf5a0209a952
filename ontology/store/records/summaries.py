"""Stores what a submitter says that an action, proposal or batch is for."""

import re

import sqlalchemy as sa

from ontology.errors import InvalidValue, brief
from ontology.store.db.tables import batch_items, summaries
from ontology.store.read.reader import Reader

LONGEST_SUMMARY = 500
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def checked_summary(text: object) -> str | None:
    """Return the summary on one line, or None if it is blank. Refuse one that is too long."""
    if text is None:
        return None
    if not isinstance(text, str):
        raise InvalidValue(f"The summary must be text, not {brief(text)}.")
    line = " ".join(text.split())
    if len(line) > LONGEST_SUMMARY:
        raise InvalidValue(
            f"The summary has {len(line):,} characters, and the limit is {LONGEST_SUMMARY}. "
            "Nothing was run. Say in one sentence what the change is for."
        )
    return _UNSTORABLE.sub("\ufffd", line) or None


def store_summary(connection: sa.Connection, id: str | None, summary: str | None) -> None:
    """Store the summary of a new action, proposal or batch. Do nothing if either is None."""
    if id and summary:
        connection.execute(summaries.insert().values(id=id, summary=summary))


def summary_of(reader: Reader, id: str) -> str | None:
    """Return the summary of this id, whatever the grants. A part of a batch has the batch's."""
    if reader.lacks(summaries):
        return None
    batch = sa.select(batch_items.c.batch).where(batch_items.c.id == id).limit(1).scalar_subquery()
    own = summaries.c.id == sa.func.coalesce(batch, id)
    rows = reader.rows(sa.select(summaries.c.summary).where(own))
    return rows[0].summary if rows else None
