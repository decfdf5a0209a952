"""Tells that a folder needs no round, without taking its lease or writing anything."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from functions.sync.binding import Marker, check_binding, new_binding
from functions.sync.disk.errors import FolderUnavailable
from functions.sync.project_changes import changed_in_project
from functions.sync.rounds import Round
from ontology.errors import SyncStopped
from ontology.store.records.sync_bases import read_fingerprints
from ontology.store.records.sync_folders import Binding, read_binding, read_last_round

_PRECISION_OF_STATUS = timedelta(minutes=1)


class InStep(NamedTuple):
    """What a folder and the database held when they were last found to be in step."""

    binding: Binding
    """Its counter advances with any change to the bases."""
    version: object
    """What changes with each commit, or None if the database has no such thing."""
    fingerprints: dict[str, int]


def is_idle(round_: Round, in_step: dict[str, InStep]) -> bool:
    """Return whether a round would change nothing, not even the folder's status.

    If so, the round has its warnings, and need not be run. `in_step` keeps what was found, by
    type, so that the next call asks the database for less.
    """
    database, live = round_.store.database, round_.live
    with database.reading() as connection:
        stored = read_binding(connection, live.type)
        last = read_last_round(connection, live.type)
    is_recent = last.synced_at and datetime.now(UTC) - last.synced_at < _PRECISION_OF_STATUS
    if not (stored and is_recent) or last.stopped or last.waiting or round_.conflicts:
        return False
    with suppress(SyncStopped, FolderUnavailable):  # The round reports it.
        marker = Marker.read(live.folder)
        check_binding(stored, marker, new_binding(live.folder, database))
        if marker != Marker(stored.id, stored.counter):
            return False
        if found := _in_step_now(round_, stored, in_step.pop(live.type, None)):
            in_step[live.type] = found
            return True
    return False


def _in_step_now(round_: Round, binding: Binding, before: InStep | None) -> InStep | None:
    """Return what both sides agree on, or None if either has changed."""
    store, live = round_.store, round_.live
    version = store.database.dialect.version()
    if before and before.binding == binding:
        known, has_commits = before.fingerprints, version is None or version != before.version
    else:
        with store.database.reading() as connection:
            known, has_commits = read_fingerprints(connection, live.type), True
    with ThreadPoolExecutor(1) as thread:  # The database works while the folder is scanned.
        in_project = thread.submit(changed_in_project, store, live) if has_commits else None
        scan = live.folder.scan(known=known)
    round_.note_left_out(scan)
    if scan.files != known or scan.waiting or scan.work_folders:
        return None
    return None if in_project and in_project.result() else InStep(binding, version, known)
