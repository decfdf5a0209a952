"""Names the later action that has changed an object, for a refusal or a stale proposal."""

from collections.abc import Collection
from itertools import islice
from typing import TYPE_CHECKING

from ontology.errors import brief
from ontology.history.entries import Entry, EntrySummary
from ontology.history.folder_sync import SETTLED
from ontology.plan import Target

if TYPE_CHECKING:
    from ontology.history.log import Log

_MOST_LOOKED_AT = 20


def latest_change(
    log: "Log", target: Target, names: Collection[str] = (), *, after: str | None = None
) -> Entry | None:
    """Return the latest action that the user sees to have changed an object, or None.

    With `names`, it must have set one of those properties. With `after`, an action's id, it must
    be later than that action.
    """
    for entry in islice(log.timeline(*target), _MOST_LOOKED_AT):
        if entry.id == after:
            break
        changed = {name for change in entry.changes for name in change.after or ()}
        if not names or (changed.intersection(names) and not entry.renamed):
            return entry
    return None


def renaming_in(entry: Entry, target: Target) -> str | None:
    """Return "renamed to" with the new key, if this action renamed the object's file."""
    type_name, key = target
    new = entry.renamed.get(key) if entry.live_folder == type_name else None
    return f"renamed to {brief(new)}" if new else None


def cause_of(entry: EntrySummary) -> str:
    """Return the words that follow "by", to say who or what made an action."""
    if not entry.live_folder:
        return f"{entry.action} ({entry.id}) of {entry.user or 'the owner'}"
    is_settling = SETTLED in entry.files.values()
    cause = "the settling of a conflict" if is_settling else "someone in the folder"
    return f"{cause} ({entry.action} {entry.id})"
