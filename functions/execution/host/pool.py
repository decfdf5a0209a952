"""The sandbox backend, which starts a few workers before they are needed."""

import socket
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from functions.execution.host.programs import run_program
from functions.execution.sandbox.backend import Finished, Program, Worker, unavailable
from ontology.disk import is_out_of_space, temporary_folder_failure
from ontology.errors import SandboxError

_SPARE_WORKERS = 2


class WorkerSource(Protocol):
    """A way of starting workers: by forking them, or by spawning them."""

    @property
    def is_running(self) -> bool: ...

    def start(self) -> None: ...

    def new_worker(self) -> Worker: ...

    def engine_loader(self, code: bytes) -> Callable[[], None] | None:
        """Return what makes later workers inherit the engine, or None if nothing need be done."""

    def stop(self) -> None: ...


class Pool:
    """A `SandboxBackend` that hands out spare workers, and replaces each after one use."""

    def __init__(self, name: str, source: WorkerSource, private: Sequence[Path]) -> None:
        self.name = name
        self.private = private
        self._source = source
        self._lock = threading.Lock()
        self._spares: deque[Future[Worker]] = deque()
        # Workers are started and cleaned up in this thread, so that callers do not wait.
        self._background = ThreadPoolExecutor(1, thread_name_prefix="ontofn-sandbox")

    def start(self) -> None:
        with self._lock:
            self._ensure_running()
            first = self._spares[0]
        _result(first)

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        worker = self._take()
        try:
            yield worker
        finally:
            try:
                self._replenish()
                self._background.submit(worker.close)
            except RuntimeError:  # The sandbox was closed during the call.
                worker.close()

    def preload_engine(self, code: bytes) -> None:
        with self._lock, suppress(RuntimeError):  # The sandbox may have been closed.
            if load := self._source.engine_loader(code):
                self._background.submit(load)
                while self._spares:  # They were started without it.
                    self._background.submit(_close, self._spares.pop())
                self._start_spares(_SPARE_WORKERS)

    def run_program(
        self,
        program: Program,
        stdin: bytes | socket.socket = b"",
        watch: Callable[[], None] | None = None,
    ) -> Finished:
        self._check_platform()
        with _explaining_no_space():
            return run_program(self.name, program, stdin, watch)

    def close(self) -> None:
        with self._lock:
            for spare in self._spares:
                spare.cancel()
            self._background.shutdown()
            self._stop()

    def _take(self) -> Worker:
        with self._lock:
            self._ensure_running()
            spare = self._spares.popleft()
        return _result(spare)

    def _replenish(self) -> None:
        """Start new spare workers. This runs after a call, since on few cores it would slow one."""
        with self._lock:
            if self._source.is_running:
                self._start_spares(_SPARE_WORKERS)

    def _ensure_running(self) -> None:
        """Start or restart the source of workers, and make sure that a spare is on its way."""
        if not self._source.is_running:
            self._stop()
            self._check_platform()
            with _explaining_no_space():
                self._source.start()
        if not self._spares:
            self._start_spares(_SPARE_WORKERS)

    def _start_spares(self, count: int) -> None:
        while len(self._spares) < count:
            self._spares.append(self._background.submit(self._source.new_worker))

    def _stop(self) -> None:
        while self._spares:
            _close(self._spares.pop())
        self._source.stop()

    def _check_platform(self) -> None:
        if self.name != "none" and sys.platform == "win32":
            raise unavailable("Windows has no confinement that we can use. Run ontofn inside WSL2")
        if self.name == "landlock" and sys.platform != "linux":
            raise unavailable("Landlock exists only on Linux")


@contextmanager
def _explaining_no_space() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not is_out_of_space(error):
            raise
        raise SandboxError(f"The sandbox cannot start. {temporary_folder_failure(error)}") from None


def _close(spare: Future[Worker]) -> None:
    with suppress(Exception):  # The spare was cancelled, or failed to start.
        spare.result().close()


def _result(spare: Future[Worker]) -> Worker:
    """Wait for a spare worker. Raise `SandboxError` if it could not be started."""
    try:
        with _explaining_no_space():
            return spare.result()
    except OSError as error:
        reason = error.strerror or "the sandbox's process has ended"
        raise SandboxError(f"The sandbox could not start a worker: {reason}. Try again.") from None
