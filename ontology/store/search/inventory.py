"""Lists which objects hold which contents, and which of those contents are not indexed.

The tables of the object types have no index or trigger of ours, and any program may write to them.
So this takes one pass over a column, whose result is kept for as long as nothing is committed.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json

from ontology.schema.properties import Property
from ontology.store.db.dialect import Expression, Rows, raw
from ontology.store.search.stored_texts import TextStatus

_NAMED_AS_A_DOCUMENT = re.compile(r"\.(pdf|(doc|xls|ppt)[xm]?)$", re.IGNORECASE)
_MISNAMED = "The file is damaged or misnamed: it holds only plain text, which was searched."


class Holder(NamedTuple):
    """An object that has a file in the property."""

    key: Any
    """Its primary key, as the driver gives it."""
    filename: str


@dataclass(frozen=True)
class Inventory:
    """The files in one media property, whoever may see them. Contents go by their digests."""

    holders: dict[str, list[Holder]]
    unindexed: list[str]
    problems: dict[Holder, str]
    """Why the file could not be read in full, for each holder of an indexed content like that."""

    def holders_of(self, digests: Iterable[str]) -> dict[Holder, str]:
        """Return the objects that hold these contents, each with its content's digest."""
        return {holder: each for each in digests for holder in self.holders.get(each, ())}


def stored_files(connection: sa.Connection, key: Expression, subject: Property) -> Rows:
    """Return the key and the stored value of each object that has a file in a media property."""
    column = raw(subject.column)
    with connection.execute(sa.select(key, column).where(column.is_not(None))) as result:
        return result.cursor.fetchall()


def inventory_of(files: Rows, statuses: Mapping[str, TextStatus]) -> Inventory:
    """Return the inventory of the rows that `stored_files` gave."""
    holders: dict[str, list[Holder]] = {}
    for key, value in files:
        digest, filename = _digest_and_name(value)
        holders.setdefault(digest, []).append(Holder(key, filename))
    problems = {
        holder: problem
        for digest in holders.keys() & statuses.keys()
        for holder in holders[digest]
        if (problem := problem_with(holder, statuses[digest]))
    }
    return Inventory(holders, [each for each in holders if each not in statuses], problems)


def problem_with(holder: Holder, status: TextStatus) -> str | None:
    """Return why an object's file could not be read in full, or None if it could."""
    if status.is_plain and _NAMED_AS_A_DOCUMENT.search(holder.filename):
        return _MISNAMED
    return status.problem


def _digest_and_name(value: Any) -> tuple[str, str]:
    """Read a media column's value. One that is malformed names a content that does not exist."""
    try:
        file = from_json(value, cache_strings="keys")
        return str(file["sha256"]), str(file["filename"])
    except (ValueError, TypeError, KeyError):
        return "", ""
