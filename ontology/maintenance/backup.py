"""Backs up a database to one file."""

import os
from pathlib import Path

from ontology.errors import Refused
from ontology.store.db.database import Database
from ontology.transfer.drafts import writing_files


def back_up(database: Database, path: Path) -> None:
    """Copy the last committed data to a new file, which only this user can read.

    Others may go on writing. A backup that fails or is stopped leaves no file.
    """
    if os.path.exists(path):  # noqa: PTH110  Unlike Path's, it never raises.
        raise Refused(f"{path} already exists, so nothing was written. Name a new file.")
    with writing_files() as drafts, drafts.draft_of(path) as draft, database.translating():
        draft.touch(0o600)
        database.dialect.back_up(draft)
