"""Runs one job in a worker, enforces its limits, and keeps what it prints."""

import io
import os
import selectors
import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from functions.execution.host.broker import Broker
from functions.execution.host.rendering import Converter
from functions.execution.host.reused_worker import ReusedWorker
from functions.execution.host.watchdog import TICK_SECONDS, Watchdog, timed_out
from functions.execution.invocation.output import Output
from functions.execution.protocol import messages
from functions.execution.protocol.channel import Channel
from functions.execution.sandbox.backend import MB, SandboxBackend, Worker
from functions.execution.sandbox.processes import release_free_memory
from functions.loading.config import Limits
from functions.loading.server_paths import without_absolute_paths
from ontology.client.backend import Backend
from ontology.errors import FunctionFailed, LimitExceeded, OntologyError, Unsupported

_POLL_SECONDS = 100e-6
# Windows has neither poll nor sched_yield.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_yield_core = getattr(os, "sched_yield", lambda: None)


@dataclass(frozen=True)
class Run:
    """What one job gave: the worker's report, the encoded result, and what was printed."""

    report: messages.Report
    result: bytes
    output: str
    killed: bool = False
    """Whether the worker was killed or crashed, and so cannot take another job."""


def run_job(
    sandbox: SandboxBackend,
    worker: Worker,
    job: messages.AnyJob,
    body: bytes,
    backend: Backend | None,
    limits: Limits,
) -> Run:
    """Send a job to a worker, and answer its requests from `backend` until it reports.

    If the worker passes a limit, crashes or sends an unreadable message, it is killed, and the
    returned report holds the failure.
    """
    with (
        Watchdog(worker, limits, backend.interrupt if backend else lambda: None) as watchdog,
        _converter_for(sandbox, watchdog) as converter,
    ):
        connection = _WorkerConnection(worker, watchdog, limits)
        channel = Channel(
            io.BufferedReader(connection, 2**16), connection.send, limits.media_mb * MB
        )
        fetch_engine = partial(_engine_code, sandbox, watchdog)
        broker = Broker(backend, channel, watchdog, converter, fetch_engine)
        try:
            channel.send(job, body)
            with closing(broker):
                report, result = broker.serve()
            if any(worker.folder.iterdir()):  # It may have filled its folder between two checks.
                watchdog.check()
        except (OSError, EOFError, ValidationError, LimitExceeded) as cause:
            error = _error_for(watchdog.breach or cause, worker.end(), limits)
            failed = messages.Report(messages.Failure.of(error))
            return Run(failed, b"", connection.printed(), killed=True)
    return Run(report, result, connection.printed())


@contextmanager
def _converter_for(sandbox: SandboxBackend, watchdog: Watchdog) -> Iterator[Converter]:
    """Yield a converter that keeps a job's deadline. Only that of a batch outlasts the job."""
    if isinstance(sandbox, ReusedWorker):
        sandbox.converter.deadline = lambda: watchdog.deadline
        yield sandbox.converter
    else:
        with Converter(sandbox, lambda: watchdog.deadline) as converter:
            yield converter


def _engine_code(sandbox: SandboxBackend, watchdog: Watchdog) -> bytes:
    """Return the calculation engine's machine code, and have later workers start with it.

    The first time on a machine, this compiles it, which must not use up the job's time.
    """
    watchdog.ensure_started()
    with watchdog.paused():
        try:
            from functions.documents.workbook.calculation.wasm.cache import machine_code

            code = machine_code()
        except Exception as error:  # Such as a native library that does not load here.
            raise Unsupported(without_absolute_paths(str(error))) from error
        release_free_memory()  # Compiling leaves over 200 MB.
    sandbox.preload_engine(code)
    return code


class _WorkerConnection(io.RawIOBase):
    """The host's end of a worker's socket, as a stream.

    No read or write waits past the deadline. While a read waits, it collects what the worker
    prints, so that the worker never blocks on its output.
    """

    def __init__(self, worker: Worker, watchdog: Watchdog, limits: Limits) -> None:
        self._worker = worker
        self._watchdog = watchdog
        self._watch_from = time.monotonic() + TICK_SECONDS
        self._output = Output(limits.output_kb)
        self._events = _Selector()
        for each in (worker.connection, worker.output):
            each.setblocking(False)
            self._events.register(each, selectors.EVENT_READ)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            seconds = min(self._time_left(), TICK_SECONDS)
            for key, _ in self._poll_briefly() or self._events.select(seconds):
                if key.fileobj is self._worker.connection:
                    return self._worker.connection.recv_into(buffer)
                if not self._take_output():
                    self._events.unregister(self._worker.output)

    def send(self, data: bytes) -> None:
        """Send all of `data`. Raise `TimeoutError` if the deadline passes first."""
        connection = self._worker.connection
        sent = 0
        with suppress(BlockingIOError):  # Most replies fit the buffer, and need no timer.
            sent = connection.send(data)
        if sent < len(data):
            self._watchdog.ensure_started()
            connection.settimeout(self._time_left())
            connection.sendall(memoryview(data)[sent:])
            connection.setblocking(False)

    def printed(self) -> str:
        """Return what the worker has printed so far."""
        with suppress(OSError):
            self._take_output()
        return self._output.text()

    def _poll_briefly(self) -> list[tuple[selectors.SelectorKey, int]]:
        """Poll for a moment before sleeping, since waking a core costs more than a `get` does."""
        until = time.perf_counter() + _POLL_SECONDS
        while not (ready := self._events.select(0)) and time.perf_counter() < until:
            _yield_core()
        return ready

    def _take_output(self) -> bool:
        """Collect the output that is waiting. Return False if the worker has closed its output."""
        data = self._worker.output.recv(MB)  # One read empties the socket's buffer.
        self._output.add(data)
        return bool(data)

    def _time_left(self) -> float:
        """Return the seconds until the deadline, or raise `TimeoutError` if it has passed.

        Once the job has run for one tick, this also starts the watchdog.
        """
        if (now := time.monotonic()) >= self._watch_from:
            self._watchdog.ensure_started()
        if (left := self._watchdog.deadline - now) <= 0:
            raise TimeoutError
        return left


def _error_for(cause: Exception, exit_code: int | None, limits: Limits) -> OntologyError:
    """Return the error that tells the caller why a worker was killed or lost."""
    if isinstance(cause, LimitExceeded):
        return cause
    if isinstance(cause, TimeoutError):
        return timed_out(limits.timeout_seconds)
    if isinstance(cause, ValidationError):
        return FunctionFailed(
            "The code sent the host a message that it cannot read, such as a filter nested too "
            "deeply, and was killed."
        )
    return FunctionFailed(
        f"The process running the code {describe_exit(exit_code)} before it finished. Avoid "
        f"os._exit, and check that the code stays under [limits] memory_mb = {limits.memory_mb}."
    )


def describe_exit(exit_code: int | None) -> str:
    """Say how a process ended, in words that can follow "The program"."""
    if exit_code is None:
        return "was lost with the sandbox"
    if exit_code >= 0:
        return f"exited with status {exit_code}"
    return f"crashed on signal {-exit_code} ({signal.strsignal(-exit_code)})"
