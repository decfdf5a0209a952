"""Stores the files of a live folder on which the folder and the project disagree."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime

import sqlalchemy as sa
from pydantic import TypeAdapter

from ontology.media import File
from ontology.store.db.chunks import MOST_PARAMETERS, chunks
from ontology.store.db.tables import sync_conflicts as conflicts


@dataclass(frozen=True)
class ConflictPlace:
    """A place in a file where the project's change and the folder's cannot both be kept."""

    address: str
    """Where it is in the file."""
    reason: str
    """Why the changes there cannot be merged."""
    in_project: str | None
    """What the project's version has there, or None if it has nothing."""
    in_folder: str | None
    """What the folder's version has there, or None if it has nothing."""


@dataclass(frozen=True)
class OtherChanges:
    """Each side's changes that do not clash, as lines of text. A long list is cut, and says so."""

    in_project: list[str] = field(default_factory=list)
    """What else keeping the folder's version would drop."""
    in_folder: list[str] = field(default_factory=list)
    """What else keeping the project's version would drop."""


@dataclass(frozen=True)
class StoredConflict:
    """One file's conflict. A side that has no file is None."""

    # These fields, and those of the two classes above, are part of the storage format.
    path: str
    base: str | None
    """The SHA-256 of the base."""
    in_project: File | None
    in_folder: File | None
    reason: str
    places: list[ConflictPlace] = field(default_factory=list)
    is_blocked: bool = False
    """Whether only one side changed, and the other cannot take the change."""
    fingerprint: int = 0
    """The fingerprint of the folder's file, if it is known."""
    identity: str = ""
    """What tells the folder's file from any other, if it is known."""
    other_changes: OtherChanges = field(default_factory=OtherChanges)
    since: datetime = field(default_factory=lambda: datetime.now(UTC), compare=False)


_json = TypeAdapter(StoredConflict)


def read_conflicts(connection: sa.Connection, type_name: str) -> dict[str, StoredConflict]:
    """Return a folder's conflicts by their paths, in order."""
    rows = connection.execute(
        sa.select(conflicts.c.path, conflicts.c.conflict).where(conflicts.c.type == type_name)
    )
    return {path: _json.validate_json(text) for path, text in sorted(map(tuple, rows))}


def add_conflict(connection: sa.Connection, type_name: str, conflict: StoredConflict) -> None:
    """Store a conflict, in place of any at the same path."""
    clear_conflicts(connection, type_name, [conflict.path])
    row = {"type": type_name, "path": conflict.path, "conflict": _json.dump_json(conflict).decode()}
    connection.execute(conflicts.insert(), row)


def clear_conflicts(connection: sa.Connection, type_name: str, paths: Collection[str]) -> None:
    """Drop any conflicts at these paths."""
    of_type = conflicts.delete().where(conflicts.c.type == type_name)
    for some in chunks(paths, MOST_PARAMETERS):
        connection.execute(of_type.where(conflicts.c.path.in_(some)))
