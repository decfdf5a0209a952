"""How the history marks the actions that come from a live folder."""

from collections.abc import Mapping
from typing import Any

SYNC = "sync"
LIVE_FOLDER = "live folder"
"""The parameter that names the folder's type. No function can have a parameter of this name."""
RENAMED = "renamed"
"""The parameter that maps the old key of each renamed file to its new one."""
NOTE = "note"
"""The parameter that says, for a reader, which step of a merge or a settling the action is."""
OUTCOME = "outcome"
"""The parameter that says what became of the file in such a step: one of the next three."""
SAVED = "saved in the folder"
MERGED = "merged"
SETTLED = "conflict settled"
OUTCOMES = {"create": "added to the folder", "edit": SAVED, "delete": "deleted from the folder"}
"""What became of a file in any other pull, by the kind of its object's change."""


def is_folder_sync(action: str, parameters: Mapping[str, Any]) -> bool:
    """Return whether an action came from a live folder, and is not a project's own `sync`."""
    return action == SYNC and LIVE_FOLDER in parameters
