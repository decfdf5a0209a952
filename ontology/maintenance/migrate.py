"""Changes a database's tables to match their classes, in one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from ontology.errors import Refused
from ontology.maintenance.backup import back_up
from ontology.schema.model import Schema
from ontology.store.db.database import Database
from ontology.store.db.opening import create_own_tables
from ontology.store.db.sqlite import Sqlite
from ontology.store.migrations.comparison import Step, rename_advice
from ontology.store.migrations.migration import Migration


@dataclass(frozen=True)
class Migrated:
    """What a migration did or, for a preview, would do."""

    status: Literal["unchanged", "preview", "applied"]
    steps: list[Step]
    backup: Path | None = None
    """The copy of a SQLite database that was taken before a step lost data."""


def migrate(
    schema: Schema,
    database: Database,
    renames: Sequence[tuple[str, str]],
    *,
    allow_drop: bool,
    preview: bool,
) -> Migrated:
    """Try every step, and keep them all unless this is a preview.

    `renames` holds old and new names of types and properties. Raise `Refused` if another
    application owns the tables, or if a step loses data and `allow_drop` is not set.
    """
    if not database.manage_schema:
        raise Refused(
            "Another application owns these tables (manage_schema = false). Migrate them there, "
            "and edit the classes to match."
        )
    with database.changing_tables() as connection:
        create_own_tables(connection, database)
        migration = Migration(database, connection, schema)
        steps = migration.run(renames)
        if preview:
            return Migrated("preview" if steps else "unchanged", steps)
        backup = None
        if any(step.loses_data for step in steps):
            if not allow_drop:
                raise Refused(
                    "Nothing was changed, since this migration needs --allow-drop. It would:\n- "
                    + "\n- ".join(map(str, steps))
                    + rename_advice(steps, migration.known, schema)
                )
            backup = _back_up_if_sqlite(database)
        database.commit(connection)
        return Migrated("applied" if steps else "unchanged", steps, backup)


def _back_up_if_sqlite(database: Database) -> Path | None:
    """Copy the database as other connections still see it: without the uncommitted steps."""
    if not isinstance(database.dialect, Sqlite):
        return None
    path = Path(f"{database.url.database}-backup-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}")
    back_up(database, path)
    return path
