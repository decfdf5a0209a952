"""The callbacks through which long operations report their progress."""

from collections.abc import Callable, Iterable
from typing import Any

Track = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""A function that takes items, their number and a caption, and yields the same items.

It may show a progress bar as the items are consumed.
"""
Progress = Callable[[int, int], object]
"""A function that is told how many objects of a batch are done, and how many there are."""


def untracked(items: Iterable[Any], _total: int, _caption: str) -> Iterable[Any]:
    """Return the items, and show nothing."""
    return items


def ignore_progress(_done: int, _total: int) -> None:
    """Show nothing."""
