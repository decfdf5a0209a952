"""Confines the fork server and then, further, each worker."""

import os
import platform
import resource
import signal
import socket
import struct
import sys
import sysconfig
import threading
import zoneinfo
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from functions.execution.linux import landlock, policy, seccomp
from functions.execution.linux.libc import PR_SET_NO_NEW_PRIVS, PR_SET_PDEATHSIG, prctl, syscall
from functions.execution.linux.syscalls import ARCHITECTURES
from functions.loading.config import Limits
from ontology.errors import SandboxError

MB = 2**20
_CAPABILITY_VERSION = 0x20080522
_SYSTEM_PATHS = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "/dev/urandom", *zoneinfo.TZPATH),
)


class Confinement:
    """Made by the fork server once the libraries are imported, as it allows just those."""

    def __init__(self, limits: Limits, private: Sequence[Path]) -> None:
        self._limits = limits
        self._readable = sorted({path.resolve() for path in _libraries() if path.exists()})
        self._server = os.getpid()
        self._server_size = 0
        for path in private:
            for root in filter(path.resolve().is_relative_to, self._readable):
                raise SandboxError(
                    f"{path} is inside {root}, which sandboxed code can read. Move it elsewhere."
                )

    def confine_server(self, scratch: Path, load: Callable[[], None]) -> None:
        """Give up the network and the file system, and only then `load` the project."""
        _check_support()
        with Path("/proc/self/statm").open() as memory:
            try:
                prctl(PR_SET_NO_NEW_PRIVS, 1)
                syscall("capset", struct.pack("Ii", _CAPABILITY_VERSION, 0), bytes(24))
                landlock.restrict(self._readable, [scratch, Path(os.devnull)])
                seccomp.install(seccomp.assemble(policy.server_rules()))
            except OSError as error:
                raise _unavailable(f"the kernel refused a step ({error})") from None
            _check_enforced()
            load()
            self._server_size = int(memory.read().split()[0]) * resource.getpagesize()

    def confine_worker(self, folder: Path) -> None:
        """Call this straight after the fork: Landlock and seccomp bind only the calling thread."""
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != self._server:
            os._exit(1)
        _limit(resource.RLIMIT_AS, self._server_size + self._limits.memory_mb * MB)
        _limit(resource.RLIMIT_FSIZE, int(self._limits.uploads_mb * MB))
        _limit(resource.RLIMIT_CORE, 0)
        landlock.restrict(self._readable, [folder, Path(os.devnull)])
        seccomp.install(seccomp.assemble(policy.worker_rules(os.getpid()), seccomp.ALLOW))


def _libraries() -> Iterator[Path]:
    """Not all of `sys.path`, which can hold a folder of the user's own."""
    yield from map(Path, _SYSTEM_PATHS)
    yield Path(sys.base_prefix, "lib")
    yield from (Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib"))
    installed = [p for p in map(Path, sys.path) if p.name in {"site-packages", "dist-packages"}]
    yield from installed
    for name, module in list(sys.modules.items()):
        if "." not in name:  # Packages that are installed elsewhere, as editable ones are.
            for path in map(Path, vars(module).get("__path__", ())):
                if path.parent not in installed and name not in sys.stdlib_module_names:
                    yield path


def _check_support() -> None:
    if platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        raise _unavailable("it needs a 64-bit Python on x86-64 or arm64")
    if threading.active_count() > 1:
        raise _unavailable("a library started a thread, which would stay unconfined")
    try:
        landlock.version()
    except OSError:
        raise _unavailable("it needs Landlock, which came with Linux 5.13, switched on") from None


def _check_enforced() -> None:
    probes: dict[str, Callable[[], object]] = {
        "Landlock": lambda: list(Path("/").iterdir()),
        "seccomp": socket.socket,
    }
    for guard, probe in probes.items():
        try:
            probe()
        except PermissionError:
            continue
        raise _unavailable(f"{guard} was accepted but is not enforced")


def _unavailable(reason: str) -> SandboxError:
    return SandboxError(
        f"The sandbox is unavailable here, so no code was run: {reason}. To run code that you "
        'trust with no confinement, set backend = "none" under [sandbox] in ontofn.toml.'
    )


def _limit(kind: int, value: int) -> None:
    _, hard = resource.getrlimit(kind)
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))
