"""The seam to a way of confining code. The launcher imports this, so it imports little."""

import socket
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from ontology.errors import SandboxError

MB = 2**20
SYSTEM_PATHS = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "/dev/urandom"),
    *("/System/Library", "/Library/Fonts", "/private/var/db/dyld", "/private/var/db/timezone"),
)


class Worker(Protocol):
    """A confined process that takes jobs, one at a time."""

    connection: socket.socket
    output: socket.socket
    """The other end of its standard output and error."""
    folder: Path
    pid: int

    def memory(self) -> int:
        """The bytes that it holds, if the kernel does not limit them itself. Otherwise 0."""

    def end(self) -> int | None:
        """Kill it. Returns its exit code, negative for a signal, if that can be known."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Program:
    """It has no network, and no environment but `environment`."""

    command: Sequence[str]
    folder: str
    """Its working directory, and the only place where it may write."""
    readable: Sequence[str] = ()
    """Besides the system's libraries. It may also execute what is here."""
    environment: Mapping[str, str] = field(default_factory=dict)
    may_spawn: bool = False
    timeout_seconds: float = 60
    memory_mb: int = 2048
    disk_mb: float = 2048
    output_kb: int = 256


@dataclass(frozen=True)
class Finished:
    exit_code: int
    output: str


class SandboxBackend(Protocol):
    name: str
    private: Sequence[Path]
    """The project's folder, database and media, which nothing confined may read."""

    def start(self) -> None:
        """Get ready now rather than at the first call. Raises `SandboxError` if it cannot."""

    def worker(self) -> AbstractContextManager[Worker]:
        """A fresh worker, which is killed afterwards."""

    def run_program(self, program: Program, stdin: bytes = b"") -> Finished:
        """Raises `LimitExceeded` if it had to be killed."""

    def close(self) -> None: ...


def unavailable(reason: str) -> SandboxError:
    return SandboxError(
        f"The sandbox is unavailable here, so no code was run: {reason}. To run code that you "
        'trust with no confinement, set backend = "none" under [sandbox] in ontofn.toml.'
    )
