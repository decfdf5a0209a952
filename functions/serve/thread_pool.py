"""Threads for blocking work, with a bound on how many requests may wait for one."""

from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter
from anyio.to_thread import run_sync

from ontology.errors import OntologyError

T = TypeVar("T")


class Busy(OntologyError):
    """The server had no room for the request, and ran none of it."""


class ThreadPool:
    """Runs up to `running` pieces of work at once, and lets up to `waiting` more wait."""

    def __init__(self, running: int, waiting: int) -> None:
        self._threads = CapacityLimiter(running)
        self._free_places = running + waiting

    async def run(self, work: Callable[[], T]) -> T:
        """Run `work` in a thread and return its result. Raise `Busy` if the queue is full."""
        if not self._free_places:
            raise Busy("The server is busy, and nothing was run. Try again in a moment.")
        self._free_places -= 1
        try:
            return await run_sync(work, limiter=self._threads)
        finally:
            self._free_places += 1
