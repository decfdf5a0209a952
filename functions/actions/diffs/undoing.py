"""Merges the reverse of an action into the files that have changed since."""

from collections.abc import Iterator, Sequence
from functools import partial

from functions.actions.diffs.comparison import read_planned
from functions.actions.diffs.inspector import Inspector, MergedFile
from functions.documents.merging.conflicts import describe_conflict
from ontology.errors import counted
from ontology.history.undoing.files import FileVersions, Unmergeable
from ontology.store.read.reader import Reader

_MOST_LISTED = 3


def reverse_changes(
    inspector: Inspector, snapshot: Reader, files: Sequence[FileVersions]
) -> Iterator[bytes | Unmergeable]:
    """Yield each file's present content without the action's change, or why there is none."""
    merges = [(each.after, each.before, each.present) for each in files]
    return map(_content_of, inspector.merge_each(merges, partial(read_planned, snapshot)))


def _content_of(merged: MergedFile) -> bytes | Unmergeable:
    if merged.failure:
        return Unmergeable(f"The versions could not be merged. {merged.failure}")
    if not merged.conflicts:
        return merged.data
    listed, others = merged.conflicts[:_MOST_LISTED], merged.conflicts[_MOST_LISTED:]
    places = [describe_conflict(each, "the undo", "now") for each in listed]
    if others:
        places.append(f"and {counted(len(others), 'more place')}")
    return Unmergeable(f"They conflict at {'; '.join(places)}.")
