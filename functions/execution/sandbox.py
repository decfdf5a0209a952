"""The seam to a way of confining code."""

import socket
from contextlib import AbstractContextManager
from typing import Protocol


class Worker(Protocol):
    """A confined process that has seen no job yet."""

    connection: socket.socket
    output: int
    """The reading end of its standard output and error."""

    def end(self) -> int | None:
        """Kill it. Returns its exit code, negative for a signal, if that can be known."""


class SandboxBackend(Protocol):
    def start(self) -> None:
        """Get ready now rather than at the first call. Raises `SandboxError` if it cannot."""

    def worker(self) -> AbstractContextManager[Worker]:
        """A fresh worker, which is killed afterwards."""

    def close(self) -> None: ...
