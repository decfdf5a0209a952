"""Sees one job through a worker: holds it to its deadline, and keeps what it prints."""

import io
import os
import select
import signal
import socket
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from functions.execution import messages
from functions.execution.broker import Broker
from functions.execution.channel import Channel
from functions.execution.output import Output
from functions.execution.sandbox import SandboxBackend, Worker
from functions.loading.config import Limits
from ontology.client.backend import Backend
from ontology.errors import FunctionFailed, LimitExceeded, OntologyError, TimedOut

_LARGEST_MESSAGE_MB = 256
_LINGER_SECONDS = 100e-6


@dataclass(frozen=True)
class Run:
    report: messages.Report
    result: bytes
    output: str


def run_in_worker(
    sandbox: SandboxBackend, job: messages.Job, arguments: bytes, backend: Backend, limits: Limits
) -> Run:
    with sandbox.worker() as worker:
        line = _Line(worker, limits)
        largest = max(_LARGEST_MESSAGE_MB, limits.media_mb) * 2**20
        channel = Channel(io.BufferedReader(line, 2**16), line.send, largest)
        try:
            channel.send(job, arguments)
            with closing(Broker(backend, channel)) as broker:
                report, result = broker.serve()
        except (OSError, EOFError, ValidationError, LimitExceeded) as cause:
            error = _explained(cause, worker.end(), limits)
            report, result = messages.Report(messages.Failure.of(error)), b""
        return Run(report, result, line.printed())


class _Line(io.RawIOBase):
    """The connection to a worker. No use of it outlasts the deadline, or lets output pile up."""

    def __init__(self, worker: Worker, limits: Limits) -> None:
        self._worker = worker
        self._deadline = time.monotonic() + limits.timeout_seconds
        self._output = Output(limits.output_kb)
        self._events = select.poll()
        self._events.register(worker.connection, select.POLLIN)
        self._events.register(worker.output, select.POLLIN)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            milliseconds = self._time_left() * 1000
            ready = dict(self._linger() or self._events.poll(milliseconds))
            if self._worker.output in ready and not self._take_output():
                self._events.unregister(self._worker.output)
            if self._worker.connection.fileno() in ready:
                return self._worker.connection.recv_into(buffer)

    def send(self, data: bytes) -> None:
        connection, sent = self._worker.connection, 0
        with suppress(BlockingIOError):  # Most replies fit the buffer, and need no timer.
            sent = connection.send(data, socket.MSG_DONTWAIT)
        if sent < len(data):
            connection.settimeout(self._time_left())
            connection.sendall(memoryview(data)[sent:])
            connection.settimeout(None)

    def printed(self) -> str:
        if self._worker.output in dict(self._events.poll(0)):
            self._take_output()
        return self._output.text()

    def _linger(self) -> list[tuple[int, int]]:
        """Watch for a moment before sleeping: waking a core costs more than answering a `get`."""
        until = time.perf_counter() + _LINGER_SECONDS
        while not (ready := self._events.poll(0)) and time.perf_counter() < until:
            os.sched_yield()
        return ready

    def _take_output(self) -> bool:
        data = os.read(self._worker.output, 2**20)  # More than a pipe holds.
        self._output.add(data)
        return bool(data)

    def _time_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


def _explained(cause: Exception, exit_code: int | None, limits: Limits) -> OntologyError:
    if isinstance(cause, LimitExceeded):
        return cause
    if isinstance(cause, TimeoutError):
        return TimedOut(
            f"The code timed out, and was killed ([limits] timeout_seconds = "
            f"{limits.timeout_seconds:g}). Look for an endless loop, or split the work."
        )
    if isinstance(cause, ValidationError):
        return FunctionFailed(
            "The code sent the host a message that it cannot read, such as a filter nested too "
            "deeply, and was killed."
        )
    return FunctionFailed(
        f"The process running the code {_ending(exit_code)} before it finished. Avoid os._exit, "
        f"and check that the code stays under [limits] memory_mb = {limits.memory_mb}."
    )


def _ending(exit_code: int | None) -> str:
    if exit_code is None:
        return "was lost with the sandbox"
    if exit_code >= 0:
        return f"exited with status {exit_code}"
    return f"crashed on signal {-exit_code} ({signal.strsignal(-exit_code)})"
