"""Keeps a person's edits with a file that the project has renamed, by a delete and a create."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from functions.sync.disk.errors import Forbidden, Waiting
from functions.sync.rounds import Round
from functions.sync.steps import FileState
from functions.sync.survey import held_files
from ontology.store.records.sync_bases import Base, read_bases


def after_project_renames(round_: Round, states: list[FileState]) -> list[FileState]:
    """Move each edited file whose base the project now has under a new key. Return the states.

    If the file must wait, so does its new name. One with no edit is moved by an ordinary push.
    """
    created = defaultdict(list)
    for state in states:
        if state.project and not state.folder and state.recorded == Base():
            created[state.project].append(state)
    if not created:
        return states
    by_path = {each.path: each for each in states}
    for sha256, paths in _deleted_in_project(round_, by_path).items():
        if len(paths) != 1 or len(created[sha256]) != 1:
            continue
        [path], [new] = paths, created[sha256]
        if path not in by_path:
            del by_path[new.path]
            round_.waiting[new.path] = f"It is the new name of {path}, which has to wait."
        elif by_path[path].folder not in (None, sha256):
            _move(round_, by_path, by_path[path], new)
    return list(by_path.values())


def _deleted_in_project(round_: Round, states: Mapping[str, FileState]) -> dict[str, list[str]]:
    """Return the paths of the files whose objects are gone, even ones that wait, by their base."""
    bases = {path: each.recorded for path, each in states.items() if not each.project}
    if not round_.ignores_bases:
        waiting = round_.waiting.keys() - held_files(round_, round_.waiting).keys()
        with round_.store.database.reading() as connection:
            bases.update(read_bases(connection, round_.live.type, waiting))
    paths = defaultdict(list)
    for path, base in bases.items():
        if base.sha256 and not base.pushing:
            paths[base.sha256].append(path)
    return paths


def _move(round_: Round, states: dict[str, FileState], old: FileState, new: FileState) -> None:
    """Move the person's file, and its base. Their edit is then pulled like any other."""
    try:
        if round_.recorder:
            round_.live.folder.move(old.path, new.path, str(old.folder))
    except Forbidden:
        return  # Both paths become conflicts.
    except Waiting as waiting:
        round_.waiting |= dict.fromkeys((old.path, new.path), waiting.reason)
        del states[old.path], states[new.path]
        return
    round_.agree({old.path: Base(), new.path: old.recorded})
    round_.pushed[new.path] = f"renamed from {old.path}"
    del states[old.path], states[new.path]
    if round_.recorder:
        states[new.path] = replace(new, recorded=old.recorded, seen=old.seen)
    else:
        round_.pulled[new.path] = "edited"
