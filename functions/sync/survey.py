"""Finds the files that may be out of step, and the three versions of each."""

from collections.abc import Collection, Iterable, Iterator

from functions.sync.disk.errors import Waiting
from functions.sync.disk.scanning import Scan
from functions.sync.project_changes import changed_in_project
from functions.sync.rounds import Round
from functions.sync.steps import FileState
from ontology.media import Media
from ontology.store.records.sync_bases import Base, read_bases, read_fingerprints


def suspect_paths(round_: Round, scan: Scan) -> set[str]:
    """Return the paths that may have changed on either side, and those that are in conflict."""
    suspects = changed_in_project(round_.store, round_.live) | round_.conflicts.keys()
    with round_.store.database.reading() as connection:
        known = read_fingerprints(connection, round_.live.type)
    if round_.ignores_bases:
        suspects.update(known, scan.files)
    elif known != scan.files:
        suspects.update(path for path, _ in known.items() ^ scan.files.items())
    return suspects


def file_states(round_: Round, scan: Scan, paths: Collection[str]) -> Iterator[FileState]:
    """Yield the state of each path, unless it is ignored or must wait."""
    bases: dict[str, Base] = {}
    if not round_.ignores_bases:
        with round_.store.database.reading() as connection:
            bases = dict(read_bases(connection, round_.live.type, paths))
    held = held_files(round_, paths)
    for path in sorted(paths):
        recorded = bases.get(path, Base())
        if path not in scan.files and round_.live.folder.ignores(path):
            _leave_ignored(round_, scan, FileState(path, recorded, Base(), held.get(path)))
        elif reason := scan.why_waiting(path):
            round_.waiting[path] = reason
        else:
            try:
                yield FileState(path, recorded, _seen(round_, scan, path, recorded), held.get(path))
            except Waiting as waiting:
                round_.waiting[path] = waiting.reason
        round_.advance()


def held_files(round_: Round, paths: Iterable[str]) -> dict[str, Media | None]:
    """Return the file of each of these objects that exists."""
    key, name = round_.type_schema.key, round_.live.property
    rows = round_.store.live.rows_with_value(key, paths, [name])
    return {row[key.name]: row[name] for row in rows}


def _leave_ignored(round_: Round, scan: Scan, state: FileState) -> None:
    """End any conflict on a path that the folder ignores, and forget it if its object is gone."""
    base = state.recorded if state.project else Base()
    if base != state.recorded or state.path in round_.conflicts:
        round_.agree({state.path: base})
    if scan.asked_for is not None and state.project != state.base:
        round_.waiting[state.path] = "The folder ignores this path, so it is left alone."


def _seen(round_: Round, scan: Scan, path: str, recorded: Base) -> Base:
    """Return the folder's version of a file, which is read only if its fingerprint is new."""
    if (fingerprint := scan.files.get(path)) is None:
        return Base()
    if fingerprint == recorded.fingerprint:
        return recorded._replace(pushing=None)
    conflict = round_.conflicts.get(path)
    if conflict and conflict.in_folder and fingerprint == conflict.fingerprint:
        return Base(conflict.in_folder.sha256, fingerprint, conflict.identity)
    version = round_.live.folder.read(path)
    return Base(version.sha256, version.fingerprint, version.identity)
