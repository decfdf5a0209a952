"""Gives one process at a time its turn to sync a folder."""

import socket
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TypeVar

import sqlalchemy as sa

from functions.sync.disk.errors import FolderUnavailable
from functions.sync.project_changes import changed_in_project
from functions.sync.reconciling import reconcile_paths
from functions.sync.rounds import Round
from ontology.errors import OntologyError, SyncBusy, SyncStopped
from ontology.store.db.database import retry_on_contention
from ontology.store.records.sync_folders import (
    LastRound,
    read_binding,
    read_last_round,
    write_last_round,
)
from ontology.store.records.sync_leases import LEASE_SECONDS, Lease

T = TypeVar("T")
_POLL_SECONDS = 0.05
_LONGEST_SILENCE = timedelta(minutes=5)


@dataclass(frozen=True)
class Turn:
    """A round's hold on its folder's lease. `paths` is None if the round is on all its files."""

    round_: Round
    lease: Lease
    paths: Collection[str] | None

    def run(self, work: Callable[[], None], patience: float) -> None:
        """Do the work under the lease. If it stops, the round says why.

        Raise `SyncBusy` if the lease cannot be had within `patience` seconds. Its holder then
        writes the project's changes before it leaves.
        """
        self._acquire(time.monotonic() + patience)
        is_released = False
        try:
            with self._renewing():
                self._work_until_released(work)
            is_released = True
        finally:
            if not is_released:
                with suppress(OntologyError):  # The lease runs out by itself.
                    self._transaction(self.lease.release)
            self.round_.store.notifier.end_group()

    def _work_until_released(self, work: Callable[[], None]) -> None:
        try:
            work()
            while not self._transaction(self._release_unless_wanted):
                reconcile_paths(
                    self.round_, changed_in_project(self.round_.store, self.round_.live)
                )
        except SyncBusy:
            raise
        except (SyncStopped, FolderUnavailable) as error:
            self.round_.stop(why_stopped(error))
            self._transaction(self._release)

    def _acquire(self, deadline: float) -> None:
        def take(connection: sa.Connection) -> bool:
            if self.lease.take(connection):
                return True
            if is_last_try:
                self.lease.ask_for_another_round(connection)
            return False

        while True:
            is_last_try = time.monotonic() >= deadline
            if self._transaction(take):
                return
            if is_last_try:
                raise SyncBusy(
                    f"Another process is syncing the folder of {self.lease.type}. It writes the "
                    "project's changes before it ends."
                )
            self.round_.progress(0, 0)  # A caller may raise from it, to stop waiting.
            time.sleep(_POLL_SECONDS)

    @contextmanager
    def _renewing(self) -> Iterator[None]:
        """Keep the lease in force during steps that take long, such as a merge."""
        has_ended = threading.Event()

        def renew() -> None:
            while not has_ended.wait(LEASE_SECONDS / 4):
                with suppress(OntologyError):  # The round's next transaction finds out.
                    self._transaction(self.lease.renew)

        thread = threading.Thread(target=renew, name="ontofn-sync-lease", daemon=True)
        thread.start()
        try:
            yield
        finally:
            has_ended.set()
            thread.join()

    def _release_unless_wanted(self, connection: sa.Connection) -> bool:
        if self.lease.take_request(connection):
            return False
        self._release(connection)
        return True

    def _release(self, connection: sa.Connection) -> None:
        """Give the lease up, and record how the round ended."""
        round_, type_name = self.round_, self.lease.type
        last = read_last_round(connection, type_name)
        if self.paths is None:
            synced_at = last.synced_at if round_.stopped else datetime.now(UTC)
            last = LastRound(synced_at, round_.stopped, round_.waiting)
        else:
            others = {path: why for path, why in last.waiting.items() if path not in self.paths}
            stopped = round_.stopped or last.stopped
            last = LastRound(last.synced_at, stopped, others | round_.waiting)
        if not _is_synced_elsewhere(connection, type_name):
            write_last_round(connection, type_name, last)
        self.lease.release(connection)

    def _transaction(self, work: Callable[[sa.Connection], T]) -> T:
        database = self.round_.store.database

        def attempt() -> T:
            with database.writing() as connection:
                result = work(connection)
                database.commit(connection)
            return result

        return retry_on_contention(attempt)


def _is_synced_elsewhere(connection: sa.Connection, type_name: str) -> bool:
    """Return whether another host is keeping the folder in step, so that a stop here is no news."""
    binding = read_binding(connection, type_name)
    if binding is None or binding.host == socket.gethostname():
        return False
    synced_at = read_last_round(connection, type_name).synced_at
    return synced_at is not None and datetime.now(UTC) - synced_at < _LONGEST_SILENCE


def why_stopped(error: SyncStopped | FolderUnavailable) -> str:
    if isinstance(error, FolderUnavailable):
        return f"{error.message} Mount it, or correct `path`. No object is deleted meanwhile."
    return error.message
