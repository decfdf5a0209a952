"""Makes every write of a sync to the database, each under the lease and counted in the marker."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import sqlalchemy as sa

from functions.sync.binding import (
    Marker,
    are_bases_valid,
    check_binding,
    new_binding,
    why_elsewhere,
    write_marker,
)
from functions.sync.disk.folder import MARKER
from functions.sync.disk.live_folders import LiveFolder
from ontology.history.folder_sync import SYNC
from ontology.media import File
from ontology.plan import Plan
from ontology.store.media.blobs import check_blobs
from ontology.store.records.events import Event
from ontology.store.records.sync_bases import Base, forget_bases, write_bases
from ontology.store.records.sync_conflicts import (
    StoredConflict,
    add_conflict,
    clear_conflicts,
    read_conflicts,
)
from ontology.store.records.sync_folders import Binding, read_binding, write_binding
from ontology.store.records.sync_leases import Lease
from ontology.store.store import Store
from ontology.uploads import Upload


@dataclass
class Recorder:
    """Records the bases and conflicts of one folder, with the owner's store."""

    store: Store
    live: LiveFolder
    lease: Lease
    _binding: Binding = field(init=False)

    def check_binding(self, check_may_bind: Callable[[Binding], None]) -> None:
        """Raise `SyncStopped` unless the folder is bound to this database, or may be so now."""
        stored, marker, here = self._bindings()
        check_binding(stored, marker, here)
        if stored is None or marker is None:
            check_may_bind(here)
            self._bind(here, keep_bases=False)
            return
        self._binding = stored
        if marker.counter < stored.counter:
            write_marker(self.live.folder, stored)

    def rebind(self) -> None:
        """Bind the folder to this database, whatever it was bound to.

        Bases that the folder may never have had are dropped, or its files would seem to be edits
        and deletions.
        """
        stored, marker, here = self._bindings()
        self._bind(here, keep_bases=are_bases_valid(stored, marker))

    def agree(self, bases: Mapping[str, Base], plans: Sequence[Plan] = ()) -> list[str]:
        """Commit the plans, set the bases and end those files' conflicts, in one transaction.

        Return the ids of the plans' entries in the history.
        """

        def write(connection: sa.Connection) -> None:
            write_bases(connection, self.live.type, bases)
            clear_conflicts(connection, self.live.type, bases)

        return self._counted(write, plans)

    def announce(self, bases: Mapping[str, Base]) -> None:
        """Record the pushes that are about to be made, and leave any conflicts open.

        Raise `Conflict` unless the database holds each version that they replace.
        """
        replaced = [File(x.sha256, path, 0, "") for path, x in bases.items() if x.sha256]

        def write(connection: sa.Connection) -> None:
            check_blobs(connection, replaced)
            write_bases(connection, self.live.type, bases)

        self._counted(write)

    def withdraw(self, bases: Mapping[str, Base]) -> None:
        """Take back the announcements of pushes that were not made."""
        self._write(lambda connection: write_bases(connection, self.live.type, bases))

    def add_conflict(
        self, conflict: StoredConflict, uploads: Iterable[Upload], *, is_new: bool
    ) -> None:
        """Store a conflict, with the folder's version of its file."""

        def write(connection: sa.Connection) -> None:
            add_conflict(connection, self.live.type, conflict)
            if is_new:
                event = Event("conflict", SYNC, types=[self.live.type], counts={"conflict": 1})
                self.store.notifier.add(connection, event)

        self._write(write, uploads)

    def _bindings(self) -> tuple[Binding | None, Marker | None, Binding]:
        """Return what the database holds, what the folder holds, and what would be bound now."""
        with self.store.database.reading() as connection:
            stored = read_binding(connection, self.live.type)
        folder = self.live.folder
        here = new_binding(folder, self.store.database)
        marker = Marker.read(folder)
        if marker is None and stored and not why_elsewhere(stored, here):
            folder.recover(folder.scan([MARKER]))  # A kill may have left the marker moved aside.
            marker = Marker.read(folder)
        return stored, marker, here

    def _bind(self, binding: Binding, keep_bases: bool) -> None:
        type_name = self.live.type

        def write(connection: sa.Connection) -> None:
            write_binding(connection, type_name, binding)
            if not keep_bases:
                forget_bases(connection, type_name)
                clear_conflicts(connection, type_name, read_conflicts(connection, type_name))

        self._write(write)
        write_marker(self.live.folder, binding)
        self._binding = binding
        self._counted(lambda _connection: None)

    def _counted(
        self, write: Callable[[sa.Connection], None], plans: Sequence[Plan] = ()
    ) -> list[str]:
        """Run a transaction that advances the counter, and then tell the folder's marker."""
        # In a long round, the folder may be unmounted, or be bound to another database.
        check_binding(self._binding, Marker.read(self.live.folder), self._binding)
        binding = replace(self._binding, counter=self._binding.counter + 1)

        def also(connection: sa.Connection) -> None:
            self.lease.renew(connection)
            write(connection)
            write_binding(connection, self.live.type, binding)
            if plans:
                self.store.notifier.add(connection, _synced(plans))

        receipts = self.store.commit_all(plans, also)
        self._binding = binding
        write_marker(self.live.folder, binding)
        return [str(each.id) for each in receipts]

    def _write(
        self, write: Callable[[sa.Connection], None], uploads: Iterable[Upload] = ()
    ) -> None:
        def also(connection: sa.Connection) -> None:
            self.lease.renew(connection)
            write(connection)

        self.store.keep(list(uploads), also)


def _synced(plans: Sequence[Plan]) -> Event:
    """Return the event of a sync's transaction. A merged file is in two plans, and counts once."""
    changes = {change.target: change for plan in plans for change in plan.changes}
    return Event.of_plan("applied", Plan(SYNC, [*changes.values()]), None, None)
