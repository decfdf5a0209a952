"""Tells a user that a query has missed something, for lack of access or of a readable file."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_UNREAD_FILES = "Not every file could be searched in "
_OWN_MODULES = ("ontology.", "ontology_sdk.", "functions.", "contextlib")
_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


class NoAccessWarning(UserWarning):
    """A query read an object type that the user has no grant to read, and so found nothing."""


class UnreadableFileWarning(UserWarning):
    """A search of files could not read some of them, and so found no words in those."""


def no_access_notice(user_name: str, type_name: str) -> str:
    """Return the notice for a user who has read a type without a grant."""
    return (
        f"The user {user_name} has no access to {type_name}, so every query finds none. That does "
        "not mean that there are none. The project's owner can grant access."
    )


def unsearched_files_notice(subject: str, files: list[str], count: int) -> str:
    """Return the notice for a search of a property in which `count` files could not be read.

    `files` describes the first few.
    """
    rest = [f"and {count - len(files):,} more"] if count > len(files) else []
    heading = f"{_UNREAD_FILES}{subject}, so the answer may be incomplete."
    return "\n- ".join([heading, *files, *rest])


def too_many_files_notice(subject: str) -> str:
    """Return the notice for a search that could not read through the files for parts of words."""
    return (
        f"{_UNREAD_FILES}{subject} for its name or for parts of words, as there are too many. "
        "Type a word from its start and with its accents, or add a filter that leaves fewer files."
    )


def without_file_names(warnings: Iterable[str]) -> list[str]:
    """Return a run's warnings for another user, who may not see the files that it searched."""
    return [x.partition("\n")[0] if x.startswith(_UNREAD_FILES) else x for x in warnings]


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """Yield a list that gets each notice given in this context, once, instead of a warning."""
    notices: list[str] = []
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)


def collect(notices: Iterable[str]) -> None:
    """Add notices to the list of `collecting_notices`, if there is one."""
    collected = _collected.get()
    if collected is not None:
        collected.extend(each for each in notices if each not in collected)


def collect_or_warn(notice: str) -> None:
    """Add a notice to the list of `collecting_notices`, or else issue it as a warning."""
    if _collected.get() is None:
        category = UnreadableFileWarning if notice.startswith(_UNREAD_FILES) else NoAccessWarning
        warnings.warn(notice, category, stacklevel=_level_of_caller())
    else:
        collect([notice])


def _level_of_caller() -> int:
    """Return the `stacklevel` of the nearest frame outside ontofn: the user's own line."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OWN_MODULES):
        frame = frame.f_back
        level += 1
    return level
