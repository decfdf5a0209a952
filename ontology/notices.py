"""Tells a user that an empty answer comes from a lack of access, and not from a lack of data."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_OWN_MODULES = ("ontology.", "ontology_sdk.", "functions.", "contextlib")
_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


class NoAccessWarning(UserWarning):
    """A query read an object type that the user has no grant to read, and so found nothing."""


def no_access_notice(user_name: str, type_name: str) -> str:
    """Return the notice for a user who has read a type without a grant."""
    return (
        f"The user {user_name} has no access to {type_name}, so every query finds none. That does "
        "not mean that there are none. The project's owner can grant access."
    )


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
    """Add a notice to the list of `collecting_notices`, or else issue a `NoAccessWarning`."""
    if _collected.get() is None:
        warnings.warn(notice, NoAccessWarning, stacklevel=_level_of_caller())
    else:
        collect([notice])


def _level_of_caller() -> int:
    """Return the `stacklevel` of the nearest frame outside ontofn: the user's own line."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OWN_MODULES):
        frame = frame.f_back
        level += 1
    return level
