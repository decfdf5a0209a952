"""Runs code in confined workers."""

import json
import threading
from contextlib import ExitStack
from typing import Self

from functions.execution.host.backends import shared_sandbox
from functions.execution.host.supervisor import run_job
from functions.execution.protocol.messages import Snippet
from functions.execution.runners.interface import CodeRunResult
from functions.execution.sandbox.backend import Worker
from functions.loading.config import Limits


class CodeSession:
    """Runs code in one confined worker, whose variables and files last between runs.

    Use it in a `with` block, or call `close`.
    """

    def __init__(self, timeout_seconds: float = 60, memory_mb: int = 2048) -> None:
        self._limits = Limits(timeout_seconds=timeout_seconds, memory_mb=memory_mb)
        self._lock = threading.RLock()
        self._resources = ExitStack()
        self._worker: Worker | None = None

    def run(self, code: str) -> CodeRunResult:
        """Run code in the session. A failure is returned, and not raised.

        If the code passes a limit or crashes, the session's variables and files are lost.
        """
        result, killed = self._run(code)
        if not killed:
            return result
        error = f"{result.error} The session's variables are lost, and the next run starts afresh."
        return CodeRunResult(False, error, result.output)

    def close(self) -> None:
        """Kill the worker. A later run starts a fresh one."""
        with self._lock:
            self._worker = None
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _run(self, code: str) -> tuple[CodeRunResult, bool]:
        """Run code, and return its result and whether the worker was killed."""
        with self._lock:
            sandbox = shared_sandbox(Limits(memory_mb=self._limits.memory_mb))
            if self._worker is None:
                self._worker = self._resources.enter_context(sandbox.worker())
            body = code.encode(errors="backslashreplace")
            killed = True  # If `run_job` raises, the worker cannot be used again.
            try:
                job = Snippet(self._limits.timeout_seconds)
                run = run_job(sandbox, self._worker, job, body, None, self._limits)
                killed = run.killed
            finally:
                if killed:
                    self.close()
        if run.report.failure:
            return CodeRunResult(False, run.report.failure.message, run.output), killed
        try:
            return CodeRunResult(True, None, run.output, json.loads(run.result)), killed
        except (ValueError, RecursionError):
            return CodeRunResult(False, "The code's result is not JSON.", run.output), killed


class SandboxedCodeInterpreter:
    """Runs each piece of code in a fresh confined worker."""

    def __init__(self, timeout_seconds: float = 60, memory_mb: int = 2048) -> None:
        self._limits = Limits(timeout_seconds=timeout_seconds, memory_mb=memory_mb)

    def run(self, code: str) -> CodeRunResult:
        """Run code in a fresh worker. A failure or a timeout is returned, and not raised."""
        with CodeSession(self._limits.timeout_seconds, self._limits.memory_mb) as session:
            return session._run(code)[0]
