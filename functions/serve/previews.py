"""Keeps the plans that the console has shown, so that they can be looked into and applied."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from ontology.plan import Plan

_MOST_PER_USER = 5
_SECONDS_KEPT = 3600


class FilledForm(NamedTuple):
    """A form's title, the address that it is sent to, and what was typed in it."""

    title: str
    address: str
    entries: dict[str, list[str]]


class Preview(NamedTuple):
    """A plan, with the form that it came from. An undo's has none."""

    plan: Plan
    form: FilledForm | None = None


class Previews:
    """Each user's last few previews of the past hour, in memory. `user` is None for the owner."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._kept: dict[tuple[str | None, str], tuple[float, Preview]] = {}
        self._lock = threading.Lock()

    def add(self, user: str | None, id: str, preview: Preview) -> None:
        with self._lock:
            self._drop_expired()
            self._kept[user, id] = self._clock() + _SECONDS_KEPT, preview
            for key in [each for each in self._kept if each[0] == user][:-_MOST_PER_USER]:
                del self._kept[key]

    def get(self, user: str | None, id: str) -> Preview | None:
        with self._lock:
            self._drop_expired()
            _, preview = self._kept.get((user, id), (None, None))
            return preview

    def discard(self, user: str | None, id: str) -> None:
        with self._lock:
            self._kept.pop((user, id), None)

    def _drop_expired(self) -> None:
        now = self._clock()
        for key in [key for key, (expiry, _) in self._kept.items() if expiry <= now]:
            del self._kept[key]
