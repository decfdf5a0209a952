"""Migrates, backs up or copies a project's database, as its `ontofn.toml` describes it."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from functions.loading.config import database_url, media_location, read_config
from functions.loading.folder import load_folder
from functions.runtime import Runtime
from functions.sync.disk.overlaps import check_export
from ontology.maintenance.backup import back_up
from ontology.maintenance.copy import Copied, copy
from ontology.maintenance.migrate import Migrated, migrate
from ontology.progress import Track
from ontology.store.db.database import Database


def migrate_project(
    folder: Path, renames: Sequence[tuple[str, str]], *, allow_drop: bool, preview: bool
) -> Migrated:
    """Change the project's tables to match its classes.

    This takes a folder, since a project that needs a migration cannot be opened.
    """
    config = read_config(folder)
    schema = load_folder(folder, config.code).code.schema()
    with closing(Database(config.database_url(folder), config.manage_schema)) as database:
        return migrate(schema, database, renames, allow_drop=allow_drop, preview=preview)


def back_up_project(runtime: Runtime, file: Path) -> None:
    """Copy the project's database to a new file."""
    check_export(runtime.live_folders, [file])
    back_up(runtime.store.database, file)


def copy_project(
    runtime: Runtime, database: str, media: str | None, track: Track
) -> tuple[sa.URL, Copied]:
    """Copy the project's data to an empty database. Return that database's URL, and the counts.

    `database` and `media` are written as in `ontofn.toml`, so paths are relative to the project.
    """
    url = database_url(database, runtime.folder)
    place = media_location(media, runtime.folder)
    if url.database and url.get_backend_name() == "sqlite":
        check_export(runtime.live_folders, [Path(url.database)])
    if isinstance(place, Path):
        check_export(runtime.live_folders, [place])
    return url, copy(runtime.store, url, place, runtime.config.limits.for_uploads, track)
