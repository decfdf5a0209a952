"""The sorts of note that a helper leaves on its result."""

from collections.abc import Callable, Iterable
from typing import Any, Self


class Routine(str):
    """A note that only confirms what was asked for, such as "Replaced 'x' 1 time."

    It is in `Edited.notes` like any other note, but does not become a warning in a plan. A note is
    routine too if the diff warns of all that it says.
    """

    __slots__ = ()


class Provisional(str):
    """A noteworthy note that a later helper in the chain may make untrue, and so withdraw."""

    holds: Callable[[Any], bool]
    """Returns whether the note is still true of the edited `Package`."""

    def __new__(cls, note: str, holds: Callable[[Any], bool]) -> Self:
        made = super().__new__(cls, note)
        made.holds = holds
        return made

    def __reduce__(self) -> tuple[object, ...]:
        return str, (str(self),)


class ProvisionalRoutine(Provisional, Routine):
    """A routine note that a later helper in the chain may withdraw."""

    def __reduce__(self) -> tuple[object, ...]:
        return Routine, (str(self),)


def noteworthy(notes: Iterable[str]) -> list[str]:
    """Return the notes that whoever reviews the edit should read, each once."""
    return list(dict.fromkeys(each for each in notes if not isinstance(each, Routine)))
