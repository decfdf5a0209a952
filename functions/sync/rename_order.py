"""Puts renames in an order in which each one's new key is free."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from functions.sync.rename_detection import Rename
from functions.sync.steps import FileState
from ontology.store.records.sync_bases import Base


def in_stages(renames: Sequence[Rename], free: Collection[str]) -> list[list[Rename]]:
    """Return the renames in groups, each of which frees the keys that the next one needs.

    A rename onto a path that nothing frees is left out. Of files that have swapped names, one goes
    by way of a temporary key.
    """
    detours = {each.old.path: _with_detour(each) for each in _one_of_each_cycle(renames)}
    steps = [step for each in renames for step in detours.get(each.old.path, [each])]
    by_new_path = {each.new.path: each for each in steps}
    stages = []
    stage = [each for each in renames if each.new.path in free]
    stage += [first for first, _ in detours.values()]
    while stage:
        stages.append(stage)
        for each in stage:
            del by_new_path[each.new.path]
        stage = [by_new_path[each.old.path] for each in stage if each.old.path in by_new_path]
    return stages


def _one_of_each_cycle(renames: Sequence[Rename]) -> Iterator[Rename]:
    unvisited = {each.old.path: each for each in renames}
    while unvisited:
        _, first = unvisited.popitem()
        path = first.new.path
        while path in unvisited:
            path = unvisited.pop(path).new.path
        if path == first.old.path:
            yield first


def _with_detour(rename: Rename) -> list[Rename]:
    stem, suffix = posixpath.splitext(rename.old.path)
    path = f"{stem} (being renamed){suffix}"
    return [
        Rename(rename.old, FileState(path, Base(), Base(), None)),
        Rename(replace(rename.old, path=path, seen=Base()), rename.new),
    ]
