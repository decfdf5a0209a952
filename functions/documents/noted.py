"""A list of results that comes with notes on what it may lack."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


class NotedList(list[Item]):
    """What `find` or `check` found. When it is printed, its `notes` are too."""

    def __init__(self, items: Iterable[Item] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(items)
        self.notes = list(notes)

    def __repr__(self) -> str:
        return "  # ".join([super().__repr__(), *self.notes])
