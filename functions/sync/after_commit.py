"""Writes the files that a commit has changed to their live folders, and tells its receipt."""

import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import sqlalchemy as sa

from functions.sync.disk.live_folders import LiveFolder
from functions.sync.listing import readable_paths
from functions.sync.rounds import Round
from functions.sync.syncer import Syncer
from ontology.errors import OntologyError, SyncBusy, listing
from ontology.plan import Receipt
from ontology.store.db.tables import actions, batch_items, changes
from ontology.store.read.reader import Reader

R = TypeVar("R", bound=Receipt)
_MOST_WARNINGS = 10


def with_files_written(receipt: R, syncer: Syncer, viewer: Reader) -> R:
    """Sync the files that an action or a batch has changed. This never fails.

    Return the receipt with the paths that were written, and a warning for what was not. It names
    only what the user of `viewer` may see.
    """
    written: list[str] = []
    warnings: list[str] = []
    for live in syncer.folders.values():
        try:
            if not (paths := _changed_paths(syncer.store.live, live, str(receipt.id))):
                continue
            round_ = syncer.sync_paths(live.type, paths)
            shown = _shown(paths, receipt, live, viewer)
        except Exception as error:  # The commit stands, and a later sync writes its files.
            if not isinstance(error, OntologyError):
                logging.getLogger("ontofn").exception("The sync after a commit failed")
            is_public = isinstance(error, SyncBusy) or not viewer.access.user
            warnings.append(_not_written(live, str(error) if is_public else None))
            continue
        if round_.stopped:
            written += sorted(shown & round_.pushed.keys())
            warnings.append(_not_written(live, None if viewer.access.user else round_.stopped))
        else:  # Another process may have written a file first, so the pushes could miss it.
            written += sorted(shown - round_.waiting.keys() - round_.conflicts.keys())
            warnings += _file_warnings(round_, shown)
    return replace(receipt, written=written, warnings=[*receipt.warnings, *warnings])


def _changed_paths(reader: Reader, live: LiveFolder, id: str) -> set[str]:
    """Return the paths whose files were changed by the action or the batch with this id."""
    c = changes.c
    in_batch = sa.select(batch_items.c.id).where(batch_items.c.batch == id)
    ids = in_batch.union(sa.select(sa.literal(id)))
    numbers = sa.select(actions.c.number).where(actions.c.id.in_(ids))
    file = f'"{live.property}":{{'
    has_file = c.before.contains(file, autoescape=True) | c.after.contains(file, autoescape=True)
    query = sa.select(c.key).where(c.action_number.in_(numbers), c.type == live.type, has_file)
    return {json.loads(key) for (key,) in reader.rows(query)}


def _shown(paths: set[str], receipt: Receipt, live: LiveFolder, viewer: Reader) -> set[str]:
    """Return the paths that the receipt may name."""
    if not viewer.access.user:
        return paths
    named = {each.key for each in receipt.changes if each.type == live.type}
    return paths & named | readable_paths(viewer, live, paths)


def _not_written(live: LiveFolder, reason: str | None) -> str:
    why = reason or "Its sync has stopped, and the project's owner can see why."
    return f"The change is applied, but has not reached the folder of {live.type} yet. {why}"


def _file_warnings(round_: Round, paths: set[str]) -> Iterator[str]:
    if conflicts := sorted(paths & round_.conflicts.keys()):
        yield (
            f"The change is applied, but was not written to {listing(conflicts, _MOST_WARNINGS)} "
            "in the folder, because of a conflict. Both versions are kept until the project's "
            "owner settles it, in the console or with `ontofn sync --keep`."
        )
    waiting = sorted(paths & round_.waiting.keys())
    for path in waiting[:_MOST_WARNINGS]:
        yield f"{path} waits for the next sync to be written. {round_.waiting[path]}"
    if more := waiting[_MOST_WARNINGS:]:
        yield f"So do {listing(more)}."
