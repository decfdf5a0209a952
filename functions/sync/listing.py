"""Lists the conflicts of live folders and how their last syncs ended, from the database alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from functions.sync.disk.live_folders import LiveFolder
from functions.sync.project_changes import changed_in_project
from functions.sync.reports import FolderStatus, SyncConflict, SyncedFile
from ontology.media import File, Media
from ontology.store.db.tables import sync_conflicts, sync_rounds
from ontology.store.read.reader import Reader
from ontology.store.records.sync_conflicts import StoredConflict, read_conflicts
from ontology.store.records.sync_folders import LastRound, read_last_round
from ontology.store.store import Store

_BLOCKED = "Its change on one side cannot be made on the other. The project's owner can see why."
_UNWRITTEN = "Its change in the project is not written yet. `ontofn sync` writes it."


def visible_conflicts(store: Store, live: LiveFolder) -> list[SyncConflict]:
    """Return the conflicts on the objects whose files the store's user may read."""
    if store.database.lacks(sync_conflicts):
        return []
    with store.database.reading() as connection, store.reader_on(connection, store.user) as reader:
        found = list(read_conflicts(connection, live.type).values())
        if store.user and found:
            readable = readable_paths(reader, live, [each.path for each in found])
            # Why a change is blocked may name objects and values that are hidden from the user.
            found = [
                replace(each, reason=_BLOCKED) if each.is_blocked else each
                for each in found
                if each.path in readable
            ]
    return list(as_listed(live, found, reader))


def readable_paths(reader: Reader, live: LiveFolder, paths: Iterable[str]) -> set[str]:
    """Return the paths whose objects exist, and whose files the reader's user may read."""
    type_schema = reader.schema.types[live.type]
    return reader.keys_where(type_schema, paths, reader.access.readable(type_schema, live.property))


def as_listed(
    live: LiveFolder, conflicts: Iterable[StoredConflict], reader: Reader
) -> Iterator[SyncConflict]:
    """Yield the conflicts with files that can be read. Use a reader that nothing else shares."""
    unstored = {each.file: each for each in reader.uploads.own.values()}

    def readable(file: File | None) -> Media | None:
        if file is None:
            return None
        return Media((unstored.get(file) or reader.adopt(file)).source, file, reader)

    for each in conflicts:
        yield SyncConflict(
            live.type,
            each.path,
            each.reason,
            each.places,
            readable(each.in_project),
            readable(each.in_folder),
            each.since,
            version_of(each),
            each.other_changes,
        )


def version_of(conflict: StoredConflict) -> str:
    """Return a text that changes when either side of a conflict does."""
    sides = (conflict.in_project, conflict.in_folder)
    return "-".join(each.sha256[:16] if each else "none" for each in sides)


def folder_status(store: Store, live: LiveFolder) -> FolderStatus:
    """Return how a folder's last sync ended. The project's unwritten changes count as waiting."""
    last = LastRound()
    if not store.database.lacks(sync_rounds):
        with store.database.reading() as connection:
            last = read_last_round(connection, live.type)
    reasons = dict.fromkeys(_unwritten(store, live) if last.synced_at else (), _UNWRITTEN)
    waiting = [SyncedFile(live.type, *each) for each in sorted((reasons | last.waiting).items())]
    return FolderStatus(live.type, str(live.folder.root), last.synced_at, last.stopped, waiting)


def _unwritten(store: Store, live: LiveFolder) -> list[str]:
    """Return the paths that the next sync would write, as after a batch that was killed."""
    with store.database.reading() as connection:
        conflicts = read_conflicts(connection, live.type)
    changed = changed_in_project(store, live) - conflicts.keys()
    return [path for path in changed if not live.folder.ignores(path)]
