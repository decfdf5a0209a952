"""Decides whether a user may see the file that a rid names."""

from ontology.errors import InvalidValue, UnknownName, brief
from ontology.history.entries import Entry
from ontology.history.log import Log
from ontology.media import Media


def visible_file(log: Log, rid: str, entry_id: str | None = None) -> Media:
    """Return the file that `rid` names, if the log's user may see it.

    The right to a file comes from the object or upload that holds it, or from the action or
    proposal `entry_id`, if the user sees the file there. Raise the same `UnknownName` whether the
    rid is malformed, the file is absent or the file is hidden.
    """
    try:
        media = Media.parse(rid, log.reader)
        # The holder is checked first. Reading a proposal makes all its uploads traceable, even
        # those of changes that the user cannot see.
        if _is_held(log, media) or (entry_id and _shows(log.entry(entry_id), media)):
            return media
    except (ValueError, UnknownName):
        pass
    raise UnknownName(f"{brief(rid)} leads to no file.")


def _is_held(log: Log, media: Media) -> bool:
    try:
        log.reader.trace(media)
    except InvalidValue:
        return False
    return True


def _shows(entry: Entry, media: Media) -> bool:
    sides = [side for change in entry.changes for side in (change.before, change.after) if side]
    return any(media in side.values() for side in sides)
