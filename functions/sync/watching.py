"""Keeps a project's live folders in step for as long as a process runs."""

import logging
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from functions.sync.folder_events import ticks
from functions.sync.report_text import conflict_lines, file_lines, one_line
from functions.sync.reports import SyncReport
from ontology.errors import OntologyError, SyncStopped
from ontology.history.recent import latest_number, types_changed

if TYPE_CHECKING:
    from functions.project import Project

SCAN_SECONDS = 15
"""The time between scans, which find what a network drive does not report."""
RETRY_SECONDS = 3
"""The same, while a file waits or the sync is stopped."""
_PAUSE_PER_WORK = 10
"""A slow folder is scanned less often, so that scanning takes about a tenth of the time."""
_LONGEST_PAUSE_SECONDS = 120
_INDEXING_SECONDS = 3
_ENDING_SECONDS = 5
_MOST_FILES_LOGGED = 20


@dataclass(frozen=True)
class News:
    """What a round did. A conflict, waiting file or stop that the last round had is left out."""

    report: SyncReport
    stopped: str | None = None
    """Why the sync has stopped."""
    has_resumed: bool = False
    """Whether it works again, after a stop."""

    def lines(self) -> Iterator[str]:
        """Yield the news as lines for a log, with no words from inside the files."""
        if self.has_resumed:
            yield "The sync works again."
        yield from file_lines(self.report, _MOST_FILES_LOGGED)
        for conflict in self.report.conflicts:
            yield from conflict_lines(replace(conflict, places=[]), 0)
        yield from (f"Warning: {one_line(each)}" for each in self.report.warnings)
        if self.stopped:
            yield f"The sync has stopped, and will be tried again. {self.stopped}"


class Watcher:
    """Syncs when a folder changes, when an action changes a live type, and at intervals.

    It acts as the owner, whoever the project's user is. No failure of a sync ends it.
    """

    def __init__(self, project: "Project", announce: Callable[[News], object]) -> None:
        self._project = project.as_user(None)
        self._announce = announce
        self._stopping = threading.Event()
        self._next_scan = 0.0
        self._seen_action: int | None = None
        self._last_round = News(SyncReport())
        self._is_indexed = False

    def run(self) -> None:
        """Keep the folders in step until `stop` is called."""
        folders = [each.folder for each in self._project.runtime.live_folders.values()]
        with suppress(_Ending):
            for has_folder_changed in ticks(folders, self._stopping):
                if self._has_new_action():
                    self._is_indexed = False
                    self._sync()
                elif has_folder_changed or time.monotonic() >= self._next_scan:
                    self._sync()
                elif not self._is_indexed:
                    self._index()

    def stop(self) -> None:
        """End the watching. A sync that is under way ends after the file that it is at."""
        self._stopping.set()

    @contextmanager
    def in_background(self) -> Iterator[None]:
        """Watch from another thread for the length of the block."""
        thread = threading.Thread(target=self.run, name="ontofn-sync", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self.stop()
            thread.join(_ENDING_SECONDS)  # A network drive may hang. A sync is safe to cut off.

    def _has_new_action(self) -> bool:
        """Return whether an action, of any process, has changed a live type since the last call."""
        reader, seen = self._project.store.live, self._seen_action
        try:
            latest = latest_number(reader)
            changed = () if seen in (None, latest) else types_changed(reader, seen or 0, latest)
        except OntologyError:  # The next scan reports that the database is down.
            return False
        self._seen_action = latest
        return any(name in self._project.runtime.live_folders for name in changed)

    def _sync(self) -> None:
        start = time.monotonic()
        outcome = self._round()
        end = time.monotonic()
        least = RETRY_SECONDS if outcome.stopped or outcome.report.waiting else SCAN_SECONDS
        pause = min((end - start) * _PAUSE_PER_WORK, _LONGEST_PAUSE_SECONDS)
        self._next_scan = end + max(least, pause)
        news, self._last_round = _news_in(outcome, self._last_round), outcome
        if any(news.lines()):
            self._announce(news)

    def _round(self) -> News:
        """Sync once, and return all that came of it."""
        try:
            return News(self._project.sync(progress=self._end_if_stopping))
        except SyncStopped as stop:
            return News(stop.report or SyncReport(), str(stop))
        except OntologyError as error:
            return News(self._still_open(), str(error))
        except Exception:
            return News(self._still_open(), traceback.format_exc().rstrip())

    def _still_open(self) -> SyncReport:
        return replace(self._last_round.report, pulled=[], pushed=[], merged=[], actions=[])

    def _end_if_stopping(self, _done: int, _total: int) -> None:
        if self._stopping.is_set():
            raise _Ending

    def _index(self) -> None:
        """Index files for searching, for a short while, so that no sync has to wait for long."""
        deadline = time.monotonic() + _INDEXING_SECONDS

        def should_stop() -> bool:
            return self._stopping.is_set() or time.monotonic() > deadline

        try:
            self._project.index_files(should_stop=should_stop)
        except Exception:  # A search reads whatever the index lacks, and the syncing must go on.
            logging.getLogger("ontofn").exception("The live folders' files were not indexed")
        self._is_indexed = not should_stop()


class _Ending(BaseException):
    """Ends a sync between two files. Like Ctrl+C, it passes through the handlers of errors."""


def _news_in(outcome: News, earlier: News) -> News:
    """Return what a round has that the round before it did not."""
    now, before = outcome.report, earlier.report
    known_conflicts = {(each.type, each.path, each.version) for each in before.conflicts}
    known_waiting, known_warnings = set(before.waiting), set(before.warnings)
    report = replace(
        now,
        conflicts=[x for x in now.conflicts if (x.type, x.path, x.version) not in known_conflicts],
        waiting=[each for each in now.waiting if each not in known_waiting],
        warnings=[each for each in now.warnings if each not in known_warnings],
    )
    stopped = None if outcome.stopped == earlier.stopped else outcome.stopped
    return News(report, stopped, has_resumed=bool(earlier.stopped and not outcome.stopped))
