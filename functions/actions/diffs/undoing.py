"""Merges the reverse of an action into a file that has changed since."""

from functools import partial

from functions.actions.diffs.comparison import read_planned
from functions.actions.diffs.inspector import Inspector
from functions.execution.protocol.merge import ConflictingChange
from ontology.errors import brief, counted
from ontology.history.undo import Unmergeable
from ontology.media import Media
from ontology.store.read.reader import Reader

_MOST_LISTED = 3


def merge_for_undo(
    inspector: Inspector, snapshot: Reader, after: Media, before: Media, present: Media
) -> bytes:
    """Return `present` without the change from `before` to `after`, or raise `Unmergeable`."""
    merged = inspector.merge(after, before, present, partial(read_planned, snapshot))
    if merged.failure:
        raise Unmergeable(f"The versions could not be merged. {merged.failure}")
    if merged.conflicts:
        sentences = [_described(each) for each in merged.conflicts[:_MOST_LISTED]]
        if more := len(merged.conflicts[_MOST_LISTED:]):
            sentences.append(f"The same goes for {counted(more, 'more place')}.")
        raise Unmergeable(" ".join(sentences))
    return merged.data


def _described(conflict: ConflictingChange) -> str:
    restored, present = (brief(x) if x else "nothing" for x in (conflict.ours, conflict.theirs))
    return f"At {conflict.address}, the undo would put back {restored}, where it now has {present}."
