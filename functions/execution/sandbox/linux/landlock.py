"""Landlock: closes the file system, apart from the paths given."""

import os
import stat
import struct
from collections.abc import Iterable
from pathlib import Path

from functions.execution.sandbox.linux.libc import syscall

WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
EXECUTE = 1
MAKE_DIR, MAKE_FILE, REFER, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14

_READ = READ_FILE | READ_DIR
_WRITE = _READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | REFER | TRUNCATE
_FOR_FILES = EXECUTE | READ_FILE | WRITE_FILE | TRUNCATE
_FILE_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_FILE_RIGHTS_KNOWN = 16
_ASK_FOR_VERSION = 1
_PATH_BENEATH = 1


def version() -> int:
    """Raises OSError if the kernel has no Landlock."""
    return syscall("landlock_create_ruleset", None, 0, _ASK_FOR_VERSION)


def restrict(readable: Iterable[Path], writable: Iterable[Path], may_execute: bool = False) -> None:
    """Binds the calling thread and all it starts. A later call can only narrow this."""
    abi = version()
    file_rights = (1 << _FILE_RIGHTS_IN_VERSION.get(abi, _FILE_RIGHTS_KNOWN)) - 1
    tcp = 0b11 if abi >= 4 else 0  # Binding and connecting.
    scopes = 0b11 if abi >= 6 else 0  # Abstract sockets and signals.
    attributes = struct.pack("QQQ", file_rights, tcp, scopes)
    ruleset = syscall("landlock_create_ruleset", attributes, len(attributes), 0)
    try:
        for paths, rights in ((readable, _READ | EXECUTE * may_execute), (writable, _WRITE)):
            for path in paths:
                _allow(ruleset, path, rights & file_rights)
        syscall("landlock_restrict_self", ruleset, 0)
    finally:
        os.close(ruleset)


def _allow(ruleset: int, path: Path, rights: int) -> None:
    handle = os.open(path, os.O_PATH)
    try:
        if not stat.S_ISDIR(os.fstat(handle).st_mode):
            rights &= _FOR_FILES
        syscall("landlock_add_rule", ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
    finally:
        os.close(handle)
