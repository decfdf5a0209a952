"""The interface of a sandbox backend. The launcher imports this module, so it imports little."""

import socket
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from ontology.errors import SandboxError

MB = 2**20
# What every confined process may read: the system's libraries and fonts, on Linux and on macOS.
SYSTEM_PATHS = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/etc/ld.so.cache",
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/dev/urandom",
    "/System/Library",
    "/Library/Fonts",
    "/Applications/Microsoft PowerPoint.app/Contents/Resources/DFonts",
    "/private/var/db/dyld",
    "/private/var/db/timezone",
)


class Worker(Protocol):
    """A confined process that takes jobs, one at a time."""

    connection: socket.socket
    output: socket.socket
    """The socket from which the host reads the worker's standard output and error."""
    folder: Path
    pid: int

    def memory(self) -> int:
        """Return the bytes of memory that the worker holds, or 0 if the kernel limits them."""

    def end(self) -> int | None:
        """Kill the worker. Return its exit code, negative for a signal, or None if unknown."""

    def close(self) -> None:
        """Kill the worker, close its sockets and delete its folder."""


@dataclass(frozen=True)
class Program:
    """A command to run confined, with no network and only the variables in `environment`."""

    command: Sequence[str]
    folder: str
    """Its working directory, and the only place where it may write."""
    readable: Sequence[str] = ()
    """The paths that it may read and execute, besides the system's libraries."""
    environment: Mapping[str, str] = field(default_factory=dict)
    may_spawn: bool = False
    timeout_seconds: float = 60
    memory_mb: int = 2048
    disk_mb: float = 2048
    output_kb: int = 256


@dataclass(frozen=True)
class Finished:
    """The exit code of a program that has ended, and what it printed."""

    exit_code: int
    output: str


class SandboxBackend(Protocol):
    """Provides confined workers, and runs confined programs."""

    name: str
    private: Sequence[Path]
    """The project's folder, database and media, which nothing confined may read."""

    def start(self) -> None:
        """Start now rather than at the first call. Raise `SandboxError` if that fails."""

    def worker(self) -> AbstractContextManager[Worker]:
        """Return a context manager that gives a fresh worker, and kills it afterwards."""

    def preload_engine(self, code: bytes) -> None:
        """Have later workers start with the calculation engine loaded, if they can inherit it."""

    def run_program(
        self,
        program: Program,
        stdin: bytes | socket.socket = b"",
        watch: Callable[[], None] | None = None,
    ) -> Finished:
        """Run a program to its end. Raise `LimitExceeded` if it had to be killed.

        `watch` is called ten times a second, and kills the program by raising an exception.
        """

    def close(self) -> None:
        """Kill the backend's processes, and delete their folders."""


def unavailable(reason: str) -> SandboxError:
    """Return the error for a machine on which code cannot be confined."""
    return SandboxError(
        f"The sandbox is unavailable here, so no code was run: {reason}. To run code that you "
        'trust with no confinement, set backend = "none" under [sandbox] in ontofn.toml.'
    )
