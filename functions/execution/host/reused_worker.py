"""One worker for several jobs in a row, since in a batch the fork is most of the cost."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from functions.execution.sandbox.backend import Finished, Program, SandboxBackend, Worker


class ReusedWorker:
    """A `SandboxBackend` for one thread, one user and one action. Close it after a failure."""

    def __init__(self, sandbox: SandboxBackend) -> None:
        self.name = sandbox.name
        self.private = sandbox.private
        self._sandbox = sandbox
        self._lease = ExitStack()
        self._worker: Worker | None = None

    def start(self) -> None:
        self._sandbox.start()

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        worker = self._worker = self._worker or self._lease.enter_context(self._sandbox.worker())
        yield worker
        if any(worker.folder.iterdir()):  # Each job starts in an empty folder.
            self.close()

    def run_program(self, program: Program, stdin: bytes = b"") -> Finished:
        return self._sandbox.run_program(program, stdin)

    def close(self) -> None:
        """Ends the worker. A later job gets a fresh one."""
        self._worker = None
        self._lease.close()
