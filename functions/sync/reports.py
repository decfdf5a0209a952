"""What a sync did, and what it left for a person to settle."""

from dataclasses import dataclass, field
from datetime import datetime

from ontology.media import Media
from ontology.store.records.sync_conflicts import ConflictPlace, OtherChanges


@dataclass(frozen=True)
class SyncedFile:
    """A file that a sync pulled, pushed or merged, or that waits for a later one."""

    type: str
    """The object type whose folder holds the file."""
    path: str
    """The file's path inside the folder, which is its object's key."""
    detail: str
    """What happened to it, such as "edited" or "renamed from a.docx", or why it waits."""


@dataclass(frozen=True)
class SyncConflict:
    """A file on which a live folder and the project disagree. The folder's file is left alone."""

    type: str
    """The object type whose folder holds the file."""
    path: str
    """The file's path inside the folder, which is its object's key."""
    detail: str
    """Why the two sides could not be brought into step."""
    places: list[ConflictPlace]
    """Where their changes clash, each with `address`, `reason`, `in_project` and `in_folder`."""
    project_file: Media | None
    """The project's version, or None if the project has none."""
    folder_file: Media | None
    """The folder's version, or None if the folder has none."""
    since: datetime
    """When the conflict was first found."""
    version: str
    """A text that changes when either version does. `Project.settle` can check it."""
    other_changes: OtherChanges
    """The changes that do not clash, as lines of text in `in_project` and `in_folder`. Settling
    drops those of the side that is not kept."""


@dataclass(frozen=True)
class SyncReport:
    """What a sync did or, for a preview, would do."""

    pulled: list[SyncedFile] = field(default_factory=list)
    """The changes that went from a folder to the project."""
    pushed: list[SyncedFile] = field(default_factory=list)
    """The changes that went from the project to a folder."""
    merged: list[SyncedFile] = field(default_factory=list)
    """The files that had changed on both sides, and now have both changes."""
    conflicts: list[SyncConflict] = field(default_factory=list)
    """Every conflict that is open, whenever it began."""
    waiting: list[SyncedFile] = field(default_factory=list)
    """The files that are left for a later sync, such as those that are open in Office."""
    warnings: list[str] = field(default_factory=list)
    """What else a person should know, such as that a link in the folder is skipped."""
    actions: list[str] = field(default_factory=list)
    """The ids of the entries that the sync added to the history."""


@dataclass(frozen=True)
class FolderStatus:
    """How the last sync of a live folder ended."""

    type: str
    """The folder's object type."""
    path: str
    """Where the folder is."""
    synced_at: datetime | None
    """When the whole folder was last synced, or None if it never was."""
    stopped: str | None
    """Why the last sync stopped, or None if it did not."""
    waiting: list[SyncedFile]
    """The files that it left for a later sync."""
