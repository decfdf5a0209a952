"""Tries each thing that a confined process must be unable to do.

A kernel can accept a rule and still not enforce it, so only trying shows that it holds.
"""

import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from functions.execution.sandbox.backend import unavailable

# The name of a file outside a confined process's folder, which the probes try to reach.
CANARY = "canary"


def _bind(family: int, kind: int, address: object) -> None:
    with socket.socket(family, kind) as opened:
        opened.bind(address)  # type: ignore[arg-type]


def _fork(_outside: Path) -> None:
    if (child := os.fork()) == 0:
        os._exit(0)
    with suppress(OSError):
        os.waitpid(child, 0)


def _change_mode(outside: Path) -> None:
    (outside / CANARY).chmod(0o755)
    if not (outside / CANARY).stat().st_mode & 0o100:  # The call reported success and did nothing.
        raise PermissionError


# Each probe is given the folder that holds the canary, and must raise PermissionError.
GUARDS: dict[str, Callable[[Path], object]] = {
    "read other files": lambda outside: (outside / CANARY).read_bytes(),
    "write other files": lambda outside: (outside / "written").write_bytes(b""),
    "change a file's mode": _change_mode,
    "use TCP": lambda _: _bind(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
    "use UDP": lambda _: _bind(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
    "use Unix sockets": lambda _: _bind(socket.AF_UNIX, socket.SOCK_STREAM, "socket"),
    "signal another process": lambda _: os.kill(os.getppid(), 0),
    "start a process": _fork,
}


def describe_mechanisms() -> str:
    """Name the features of the operating system that confine code on this machine."""
    if sys.platform != "linux":
        return "Seatbelt"
    from functions.execution.sandbox.linux import landlock

    return f"Landlock ABI {landlock.version()} and a seccomp allowlist"


def check_enforced(outside: Path, *, may_spawn: bool = False) -> None:
    """Run every probe in this process, and raise `SandboxError` if any of them succeeds."""
    for attempt, probe in GUARDS.items():
        if may_spawn and probe is _fork:
            continue
        try:
            probe(outside)
        except PermissionError:
            continue
        raise unavailable(f"code would still be able to {attempt}")
