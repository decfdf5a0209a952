"""Finds the files through whose later edits and renames an undo can reach."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ontology.history.renames import renamed_since
from ontology.media import Media
from ontology.plan import Change, Target, files_among
from ontology.store.read.reader import Reader


class FileVersions(NamedTuple):
    """A file before an action, after it, and now."""

    before: Media
    after: Media
    present: Media


@dataclass(frozen=True)
class Unmergeable:
    """Says why an action's change to a file cannot be told apart from later ones."""

    reason: str


ReverseChanges = Callable[[Sequence[FileVersions]], Iterable[bytes | Unmergeable]]
"""Gives, for each file, its present content without the action's change."""


def renames_to_follow(id: str, changes: Sequence[Change], reader: Reader) -> dict[Target, Any]:
    """Return the new key of each edited object whose file was renamed in a live folder since.

    One that the user may not read whole under its new key is left out, and so looks deleted.
    """
    edited: dict[str, dict[Any, Iterable[str]]] = defaultdict(dict)
    for change in changes:
        if change.kind == "edit" and (files := files_among(change.after)):
            edited[change.type][change.key] = files
    renames = {}
    for type_name, files_by_key in edited.items():
        for old_key, key in renamed_since(id, type_name, files_by_key, reader).items():
            renamed = reader.load(reader.schema.types[type_name], key)
            if renamed and all(getattr(renamed, name) for name in files_by_key[old_key]):
                renames[type_name, old_key] = key
    return renames


def with_renames(renames: dict[Target, Any], changes: Sequence[Change]) -> list[Change]:
    return [replace(x, key=renames[x.target]) if x.target in renames else x for x in changes]


def replaced_files(shown: Sequence[Change]) -> set[tuple[Target, str]]:
    """Return the properties in which one file replaced another, and the user may see both."""
    return {
        (change.target, name)
        for change in shown
        for name in files_among(change.before).keys() & files_among(change.after).keys()
    }


def moved_files(shown: Sequence[Change]) -> dict[tuple[Target, str], Change]:
    """Return the properties of new objects that got a deleted object's file, with that deletion.

    That is how a rename is recorded. Equal files, which could be paired in two ways, are left out.
    """
    by_file: dict[tuple[str, str, str], list[Change]] = defaultdict(list)
    for change in shown:
        for name, media in files_among(change.before or change.after).items():
            by_file[change.type, name, media.file.sha256].append(change)
    moved = {}
    for (_, name, _), changes in by_file.items():
        by_kind = {each.kind: each for each in changes}
        if len(changes) == 2 and by_kind.keys() == {"create", "delete"}:
            moved[by_kind["create"].target, name] = by_kind["delete"]
    return moved
