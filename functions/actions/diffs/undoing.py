"""Merges the reverse of an action into a file that has changed since."""

from functools import partial

from functions.actions.diffs.comparison import read_planned
from functions.actions.diffs.inspector import Inspector
from functions.documents.compare.lines import cut, first_shown, on_one_line
from functions.execution.protocol.merge import ConflictingChange
from ontology.errors import counted
from ontology.history.undo import Unmergeable
from ontology.media import Media
from ontology.store.read.reader import Reader

_MOST_LISTED = 3
_LONGEST_SHOWN = 120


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
    start = first_shown(conflict.ours or "", conflict.theirs or "")
    sides = [
        f"{name}: {cut(text, start, _LONGEST_SHOWN)!r}"
        for name, text in (("the undo", conflict.ours), ("now", conflict.theirs))
        if text is not None
    ]
    details = f" ({'; '.join(sides)})" if sides else ""
    return on_one_line(f"In the file, at {conflict.address}: {conflict.reason}{details}.")
