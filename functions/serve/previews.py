"""Keeps the plans that the console has previewed, until they are applied or grow old."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property

from ontology.media import Source, UploadSource
from ontology.plan import Plan, files_in
from ontology.uploads import Upload

_SECONDS_KEPT = 3600
_MOST_PER_USER = 8


@dataclass(frozen=True)
class Preview:
    """One user's plan, with the form that it came from. `user` is None for the owner."""

    user: str | None
    plan: Plan
    title: str
    address: str
    """Where its form is sent."""
    entries: dict[str, list[str]]
    """What was typed in the form."""
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    made_at: float = field(default_factory=time.monotonic)

    @cached_property
    def uploads(self) -> dict[str, Upload]:
        """The plan's new files, by rid."""
        by_source: dict[Source, Upload] = {each.source: each for each in self.plan.uploads}
        files = (x for x in files_in(self.plan.changes) if isinstance(x.source, UploadSource))
        return {each.rid: by_source[each.source] for each in files if each.source in by_source}


class Previews:
    """The latest previews of each user, in this server's memory."""

    def __init__(self) -> None:
        self._by_id: dict[str, Preview] = {}
        self._lock = threading.Lock()

    def keep(self, preview: Preview) -> None:
        """Keep a preview. A user who has too many loses the oldest."""
        for oldest in self._of(preview.user)[: 1 - _MOST_PER_USER]:
            self.forget(oldest.id)
        with self._lock:
            self._by_id[preview.id] = preview

    def forget(self, id: str) -> None:
        with self._lock:
            self._by_id.pop(id, None)

    def find(self, user: str | None, id: str) -> Preview | None:
        """Return this user's preview with this id, or None if it is not kept."""
        return next((each for each in self._of(user) if each.id == id), None)

    def upload_at(self, user: str | None, rid: str) -> Upload | None:
        """Return the new file with this rid in one of this user's previews, or None."""
        return next((each.uploads[rid] for each in self._of(user) if rid in each.uploads), None)

    def _of(self, user: str | None) -> list[Preview]:
        """Return a user's previews, the oldest first, and forget everyone's that have expired."""
        expiry = time.monotonic() - _SECONDS_KEPT
        with self._lock:
            self._by_id = {id: each for id, each in self._by_id.items() if each.made_at > expiry}
            return [each for each in self._by_id.values() if each.user == user]
