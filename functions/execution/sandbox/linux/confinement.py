"""Applies Landlock, seccomp and resource limits to a fork server, a worker or a program."""

import os
import platform
import resource
import signal
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from functions.execution.sandbox.backend import MB, unavailable
from functions.execution.sandbox.linux import landlock, policy, seccomp
from functions.execution.sandbox.linux.libc import (
    PR_SET_NO_NEW_PRIVS,
    PR_SET_PDEATHSIG,
    prctl,
    syscall,
)
from functions.execution.sandbox.linux.syscalls import ARCHITECTURES
from functions.execution.sandbox.resources import limit_resources

_CAPABILITY_VERSION = 0x20080522
_NULL = Path(os.devnull)


class Confinement:
    """Confines the fork server, and then each worker that it forks more tightly."""

    def __init__(self, readable: Sequence[Path], memory_mb: int, file_mb: float) -> None:
        self._readable = readable
        self._memory_mb = memory_mb
        self._file_mb = file_mb
        self._server = os.getpid()
        self._server_size = 0

    @contextmanager
    def confining_server(self, scratch: Path) -> Iterator[None]:
        """Give up the network and the file system, and then let the caller load the project.

        The server is measured after the block, so what is loaded in it does not count towards a
        worker's memory limit.
        """
        self._memory_status = os.open("/proc/self/statm", os.O_RDONLY)  # Each worker closes it.
        with _dropping_privileges():
            landlock.restrict(self._readable, [scratch, _NULL])
            seccomp.install(seccomp.assemble(policy.server_rules()))
        yield
        self.measure_server()

    def measure_server(self) -> None:
        """Note the server's present size, to which a worker may add its memory limit."""
        pages = int(os.pread(self._memory_status, 100, 0).split()[0])
        self._server_size = pages * resource.getpagesize()

    def confine_worker(self, folder: Path) -> None:
        """Confine a new worker to its own folder and limits.

        Call this straight after the fork, because Landlock and seccomp bind only the calling
        thread.
        """
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != self._server:
            os._exit(1)
        limit_resources(self._file_mb, self._server_size + self._memory_mb * MB)
        landlock.restrict(self._readable, [folder, _NULL])
        seccomp.install(seccomp.assemble(policy.worker_rules(os.getpid()), seccomp.ALLOW))


def confine(readable: Sequence[Path], folder: Path, *, may_execute: bool, may_spawn: bool) -> None:
    """Confine this process in one step, to reading `readable` and writing in `folder`."""
    with _dropping_privileges():
        landlock.restrict(readable, [folder, _NULL], may_execute=may_execute)
    filter_system_calls(may_execute=may_execute, may_spawn=may_spawn)


def filter_system_calls(*, may_execute: bool, may_spawn: bool) -> None:
    """Install a worker's seccomp filter, widened to execute or start programs if asked."""
    with _dropping_privileges():
        if may_execute:
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        rules = policy.server_rules() | policy.worker_rules(os.getpid())
        if may_execute:
            rules |= policy.executing_rules()
        if may_spawn:
            rules |= policy.spawning_rules(signals_are_scoped=landlock.version() >= 6)
        seccomp.install(seccomp.assemble(rules))


@contextmanager
def _dropping_privileges() -> Iterator[None]:
    """Check that this process can be confined, and drop its capabilities before the block.

    Raise `SandboxError` if it cannot be, or if the kernel refuses a step in the block.
    """
    if platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        raise unavailable("it needs a 64-bit Python on x86-64 or arm64")
    # This folder's link count is two, plus one for each thread.
    if Path("/proc/self/task").stat().st_nlink > 3:
        raise unavailable("a library started a thread, which would stay unconfined")
    try:
        landlock.version()
    except OSError:
        raise unavailable("it needs Landlock, which came with Linux 5.13, switched on") from None
    try:
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        syscall("capset", struct.pack("Ii", _CAPABILITY_VERSION, 0), bytes(24))
        yield
    except OSError as error:
        raise unavailable(f"the kernel refused a step ({error})") from None
