"""Decides what to do with one file, from its base and its two present versions."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from ontology.media import Media
from ontology.store.records.sync_bases import DELETION, Base


class Step(Enum):
    """What a sync does with one file."""

    AGREE = auto()
    """Both sides have the same version, or none, which becomes the base."""
    PULL = auto()
    PUSH = auto()
    MERGE = auto()
    CONFLICT = auto()


@dataclass(frozen=True)
class FileState:
    """The three versions of one file. Each is a SHA-256, or None if there is no such file."""

    path: str
    recorded: Base
    """The base, with what is recorded beside it."""
    seen: Base
    """The folder's file, as it would be recorded if it became the base."""
    held: Media | None
    """The project's file."""

    @property
    def base(self) -> str | None:
        return self.recorded.sha256

    @property
    def folder(self) -> str | None:
        return self.seen.sha256

    @property
    def project(self) -> str | None:
        return self.held.file.sha256 if self.held else None

    @property
    def filename(self) -> str:
        return filename_in(self.path)

    @property
    def is_base_uncertain(self) -> bool:
        """Whether the folder's file may be an edit of either the base or an interrupted push."""
        pushing = self.recorded.pushing
        is_replacement = self.base is not None and pushing not in (None, DELETION)
        return is_replacement and self.folder not in (None, self.base, pushing)


def filename_in(path: str) -> str:
    return path.rpartition("/")[2]


def after_interrupted_push(state: FileState) -> FileState:
    """Return the state with the pushed version as its base, if the folder shows that it arrived.

    The base keeps its `pushing`, which shows that the database has yet to be told.
    """
    if (pushing := state.recorded.pushing) == (state.folder or DELETION):
        return replace(state, recorded=state.seen._replace(pushing=pushing))
    return state


def decide(state: FileState) -> Step:
    """Return the step that brings both sides into agreement, and loses the change of neither."""
    if state.folder == state.project:
        return Step.AGREE
    if state.folder == state.base:
        return Step.PUSH
    if state.project == state.base and not state.is_base_uncertain:
        return Step.PULL
    if state.base and state.folder and state.project:
        return Step.MERGE
    return Step.CONFLICT


def why_conflicting(state: FileState) -> str:
    """Say why a file's step is `CONFLICT`."""
    if state.folder is None:
        return "It was deleted in the folder, and changed in the project."
    if state.project is None:
        return "It was changed in the folder, and deleted in the project."
    return "The folder and the project have different files, and no earlier version in common."


def describe_change(before: str | None, after: str | None) -> str:
    """Say in a word what becomes of a file, from the SHA-256 of its two versions."""
    if after is None:
        return "deleted"
    return "edited" if before else "added"
