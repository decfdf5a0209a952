"""Merges the reverse of an action into a file that has changed since."""

from functools import partial

from functions.actions.diffs.comparison import read_planned
from functions.actions.diffs.inspector import Inspector
from functions.documents.merging.conflicts import describe_conflict
from ontology.errors import counted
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
        places = [describe_conflict(each, "the undo", "now") for each in merged.conflicts]
        if more := len(places[_MOST_LISTED:]):
            places[_MOST_LISTED:] = [f"and {counted(more, 'more place')}"]
        raise Unmergeable(f"They conflict at {'; '.join(places)}.")
    return merged.data
