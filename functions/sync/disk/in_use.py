"""Tells whether someone has a file open: in Office, or in any program on this host."""

import fcntl
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from functions.sync.disk.names import extension

LOCK_PREFIXES = ("~$", ".~lock.")
_WORD_EXTENSIONS = {"doc", "docm", "docx", "dot", "dotm", "dotx", "odt", "rtf", "txt"}
_NETWORK_FILE_SYSTEMS = {"cifs", "nfs", "nfs4", "smb3"}


def why_locked(name: str, exists: Callable[[str], bool]) -> str | None:
    """Return why a file waits if Office has it open. `exists` looks for a name beside the file."""
    locks = [f"~${name}", f".~lock.{name}#"]
    if extension(name) in _WORD_EXTENSIONS:
        # Word drops the first one or two characters of a long name.
        locks += [f"~${name[1:]}", f"~${name[2:]}"]
    for lock in filter(exists, locks):
        program = "Office" if lock.startswith("~$") else "LibreOffice"
        return f"It is open in {program}. If nobody has it open, delete the lock file {lock}."
    return None


def locked_ending(lock: str) -> str:
    """Return how the name of the file that a lock file stands for must end."""
    name = lock.rpartition("/")[2]
    return name[2:] if name.startswith("~$") else name.removeprefix(".~lock.").removesuffix("#")


def is_open_for_writing(descriptor: int) -> bool:
    """Return whether a program on this host is known to have this file open for writing.

    Linux refuses a read lease on such a file. Only the file's owner and root may ask for one, so
    this is False for other users' files, and on other systems.
    """
    if sys.platform != "linux":
        return False
    try:
        # A program that opens the file during the lease causes a signal. SIGIO would end us.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        # A network file system also refuses whenever its server has granted no lease.
        return not _is_on_network(descriptor)
    except OSError:
        return False
    fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    return False


def _is_on_network(descriptor: int) -> bool:
    device = os.fstat(descriptor).st_dev
    number = f"{os.major(device)}:{os.minor(device)}"
    with suppress(OSError):
        for mount in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines():
            if mount.split()[2] == number:
                return mount.partition(" - ")[2].split()[0] in _NETWORK_FILE_SYSTEMS
    return False
