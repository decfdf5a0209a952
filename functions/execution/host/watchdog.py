"""Enforces a job's limits from a separate thread, since the host's may be busy with a query."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from typing import Self

from functions.execution.host.usage import check_usage
from functions.execution.sandbox.backend import MB, Worker
from functions.loading.config import Limits
from ontology.errors import LimitExceeded, TimedOut

TICK_SECONDS = 0.1


def timed_out(seconds: float) -> TimedOut:
    """Return the error for code that ran past its deadline."""
    return TimedOut(
        f"The code timed out, and was stopped ([limits] timeout_seconds = {seconds:g}). Look for "
        "an endless loop, or split the work."
    )


class Watchdog:
    """Kills a worker that passes a limit, and calls `interrupt` to cancel its query.

    The error for the limit that was passed is then in `breach`.
    """

    def __init__(self, worker: Worker, limits: Limits, interrupt: Callable[[], None]) -> None:
        self.deadline = time.monotonic() + limits.timeout_seconds
        self.breach: LimitExceeded | None = None
        self._worker = worker
        self._limits = limits
        self._interrupt = interrupt
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="ontofn-watchdog", daemon=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        if self._thread.ident:
            self._done.set()
            self._thread.join()  # Otherwise it could cancel the connection's next query.

    def ensure_started(self) -> None:
        """Start the thread if it is not running.

        It is not started with the job, because many jobs take less time than starting a thread
        does.
        """
        if not self._thread.ident:
            self._thread.start()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Keep the time that the block takes from counting towards the deadline."""
        left, self.deadline = self.deadline - time.monotonic(), inf
        try:
            yield
        finally:
            self.deadline = time.monotonic() + left

    def check(self) -> None:
        """Raise `LimitExceeded` if the worker has passed its time, disk, thread or memory limit."""
        worker = self._worker
        limits = self._limits
        if time.monotonic() >= self.deadline:
            raise timed_out(limits.timeout_seconds)
        check_usage(worker.pid, worker.folder, limits.uploads_mb)
        if worker.memory() > limits.memory_mb * MB:
            raise LimitExceeded(
                f"The code passed [limits] memory_mb = {limits.memory_mb}, and was killed. Work in "
                "smaller pieces."
            )

    def _watch(self) -> None:
        """Check the limits at every tick, until the job ends."""
        while not self._done.wait(TICK_SECONDS):
            try:
                if not self.breach:
                    self.check()
            except LimitExceeded as breach:
                self.breach = breach
                self._worker.end()
            # Interrupt at every tick, since an interrupt between two queries is lost.
            if self.breach:
                self._interrupt()
