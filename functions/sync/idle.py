"""Tells that a folder needs no round, without taking its lease or writing anything."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from functions.sync.binding import Marker, check_binding, new_binding
from functions.sync.disk.errors import FolderUnavailable
from functions.sync.project_changes import changed_in_project
from functions.sync.rounds import Round
from ontology.errors import SyncStopped
from ontology.store.records.sync_bases import read_fingerprints
from ontology.store.records.sync_folders import read_binding, read_last_round

_PRECISION_OF_STATUS = timedelta(minutes=1)


def is_idle(round_: Round) -> bool:
    """Return whether a round would change nothing, not even the folder's status.

    If so, the round has its warnings, and need not be run.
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
        return marker == Marker(stored.id, stored.counter) and _is_in_step(round_)
    return False


def _is_in_step(round_: Round) -> bool:
    store, live = round_.store, round_.live
    with store.database.reading() as connection:
        known = read_fingerprints(connection, live.type)
    with ThreadPoolExecutor(1) as thread:  # The database works while the folder is scanned.
        in_project = thread.submit(changed_in_project, store, live)
        scan = live.folder.scan(known=known)
    round_.note_left_out(scan)
    return scan.files == known and not (scan.waiting or scan.work_folders or in_project.result())
