"""The two sorts of note that a helper leaves on its result."""

from collections.abc import Iterable


class Routine(str):
    """A note that only confirms what was asked for, such as "Replaced 'x' 1 time."

    It is in `Edited.notes` like any other note, but does not become a warning in a plan. A note is
    routine too if the diff warns of all that it says.
    """

    __slots__ = ()


def noteworthy(notes: Iterable[str]) -> list[str]:
    """Return the notes that whoever reviews the edit should read, each once."""
    return list(dict.fromkeys(each for each in notes if not isinstance(each, Routine)))
