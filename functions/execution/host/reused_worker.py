"""Keeps one worker for several jobs in a row, because forking is most of the cost of a batch."""

import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from functions.execution.host.rendering import Converter
from functions.execution.sandbox.backend import Finished, Program, SandboxBackend, Worker


class ReusedWorker:
    """A `SandboxBackend` that hands out the same worker each time.

    Use it for only one thread, one user and one action, and close it after a failure.
    """

    def __init__(self, sandbox: SandboxBackend) -> None:
        self.name = sandbox.name
        self.private = sandbox.private
        self.converter = Converter(sandbox)
        """It ends with the worker, so it sees no file that the worker has not seen."""
        self._sandbox = sandbox
        self._lease = ExitStack()
        self._worker: Worker | None = None

    def start(self) -> None:
        self._sandbox.start()

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        if self._worker is None:
            self._worker = self._lease.enter_context(self._sandbox.worker())
        worker = self._worker
        try:
            yield worker
        except BaseException:  # The worker may be dead, or in the middle of a job.
            self.close()
            raise
        if any(worker.folder.iterdir()):  # Each job starts in an empty folder.
            self.close()

    def preload_engine(self, code: bytes) -> None:
        self._sandbox.preload_engine(code)

    def run_program(
        self,
        program: Program,
        stdin: bytes | socket.socket = b"",
        watch: Callable[[], None] | None = None,
    ) -> Finished:
        return self._sandbox.run_program(program, stdin, watch)

    def close(self) -> None:
        """Kill the worker and its converter. A later job gets fresh ones."""
        self._worker = None
        self.converter.close()
        self._lease.close()
