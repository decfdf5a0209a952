"""Tells whether a file already has the changes between two other versions of it."""

from functools import partial

from functions.actions.diffs.comparison import read_planned
from functions.actions.diffs.inspector import Inspector
from functions.execution.protocol.inspection import InspectionRequest
from functions.sync.disk.errors import Waiting
from functions.sync.rounds import upload
from ontology.media import Media
from ontology.store.read.reader import Reader


def has_changes(
    inspector: Inspector, reader: Reader, file: Media, before: Media, after: Media
) -> bool:
    """Return whether `file` has every change from `before` to `after`, all uploads of `reader`.

    Raise `Waiting` if that cannot be told just now.
    """
    read = partial(read_planned, reader)
    merged = inspector.merge(before, after, file, read)
    if merged.may_succeed_later:
        raise Waiting(f"It could not be compared with its earlier versions. {merged.failure}")
    if merged.conflicts or merged.failure:
        return False
    if (result := upload(reader, merged.data, file.file.filename)) == file:
        return True
    [found] = inspector.inspect([InspectionRequest(result.rid, file.rid, should_check=False)], read)
    return not (found.total or found.failure)
