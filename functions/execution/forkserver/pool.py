"""Keeps a fork server running, and a few workers forked ahead of need."""

import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress

from functions.execution.forkserver.handles import ForkedWorker, ServerProcess
from functions.execution.forkserver.protocol import Setup
from ontology.errors import SandboxError

_SPARE_WORKERS = 2


class ForkServerSandbox:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._lock = threading.Lock()
        self._server: ServerProcess | None = None
        self._spares: deque[Future[ForkedWorker]] = deque()
        # Forking and cleaning up happen here, off the caller's path.
        self._keeper = ThreadPoolExecutor(1, thread_name_prefix="ontofn-sandbox")

    def start(self) -> None:
        with self._lock:
            self._running_server()

    @contextmanager
    def worker(self) -> Iterator[ForkedWorker]:
        worker = self._take()
        try:
            yield worker
        finally:
            try:
                self._keeper.submit(worker.close)
            except RuntimeError:  # The project was closed during the call.
                worker.close()

    def close(self) -> None:
        with self._lock:
            self._keeper.shutdown()
            self._stop_server()

    def _take(self) -> ForkedWorker:
        with self._lock:
            server = self._running_server()
            self._spares.append(self._keeper.submit(ForkedWorker, server))
            spare = self._spares.popleft()
        try:
            return spare.result()
        except OSError as error:
            raise SandboxError(
                f"The sandbox could not start a worker: {error}. Try again."
            ) from None

    def _running_server(self) -> ServerProcess:
        if self._server is None or not self._server.alive:
            self._stop_server()
            _check_platform(self._setup.confined)
            self._server = ServerProcess(self._setup)
            for _ in range(_SPARE_WORKERS):
                self._spares.append(self._keeper.submit(ForkedWorker, self._server))
        return self._server

    def _stop_server(self) -> None:
        while self._spares:
            with suppress(OSError):
                self._spares.pop().result().close()
        if self._server is not None:
            self._server.close()
            self._server = None


def _check_platform(confined: bool) -> None:
    if sys.platform == "win32":
        raise SandboxError("Functions cannot run on Windows itself. Use ontofn inside WSL2.")
    if confined and sys.platform != "linux":
        raise SandboxError(
            "The sandbox needs Linux, so no code was run. To run code that you trust with no "
            'confinement, set backend = "none" under [sandbox] in ontofn.toml.'
        )
