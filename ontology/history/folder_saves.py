"""Warns when an import would replace files that people have saved in a live folder."""

from collections.abc import Iterable, Iterator

from ontology.errors import brief, listing
from ontology.history.log import Log
from ontology.plan import Change, files_among

_MOST_NAMED = 10


def overwriting_warnings(planned: Iterable[Change], log: Log, property: str) -> list[str]:
    """Return a warning if these changes replace files that have come from a live folder.

    Nothing tells which version an imported file is an edit of, so each file's last save is named.
    """
    if not (saves := list(_last_saves(planned, log, property))):
        return []
    return [
        "An import replaces whole files in the live folder, and merges nothing. These were last "
        f"changed there: {listing(saves, _MOST_NAMED)}. If your copy was taken before then, it "
        "drops what people have saved since, which only an undo of the import brings back. To keep "
        "their edits, make yours in the folder's own file."
    ]


def _last_saves(planned: Iterable[Change], log: Log, property: str) -> Iterator[str]:
    for change in planned:
        old, new = (files_among(side).get(property) for side in (change.before, change.after))
        if not (old and new) or old.file.sha256 == new.file.sha256:
            continue
        if sync := next((x for x in log.timeline(*change.target) if x.live_folder), None):
            yield f"{brief(change.key)} at {sync.at:%Y-%m-%d %H:%M:%S} UTC (sync {sync.id})"
