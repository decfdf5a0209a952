"""Landlock: closes the file system, apart from the paths given."""

import os
import stat
import struct
from collections.abc import Iterable
from pathlib import Path

from functions.execution.sandbox.linux.libc import syscall

# The kernel's LANDLOCK_ACCESS_FS_* rights.
EXECUTE = 1 << 0
WRITE_FILE = 1 << 1
READ_FILE = 1 << 2
READ_DIR = 1 << 3
REMOVE_DIR = 1 << 4
REMOVE_FILE = 1 << 5
MAKE_DIR = 1 << 7
MAKE_FILE = 1 << 8
REFER = 1 << 13
TRUNCATE = 1 << 14

_READ = READ_FILE | READ_DIR
_WRITE = _READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | REFER | TRUNCATE
_FOR_FILES = EXECUTE | READ_FILE | WRITE_FILE | TRUNCATE
# How many of those rights each ABI version has. Later versions have `_FILE_RIGHTS_KNOWN`.
_FILE_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_FILE_RIGHTS_KNOWN = 16
_ASK_FOR_VERSION = 1
_PATH_BENEATH = 1


def version() -> int:
    """Return the kernel's Landlock ABI version. Raise `OSError` if it has no Landlock."""
    return syscall("landlock_create_ruleset", None, 0, _ASK_FOR_VERSION)


def restrict(readable: Iterable[Path], writable: Iterable[Path], may_execute: bool = False) -> None:
    """Limit the calling thread, and all that it starts, to these paths.

    A later call can only narrow the access. Where the kernel can, this also blocks TCP, abstract
    sockets and signals to other processes.
    """
    abi = version()
    file_rights = (1 << _FILE_RIGHTS_IN_VERSION.get(abi, _FILE_RIGHTS_KNOWN)) - 1
    tcp = 0b11 if abi >= 4 else 0  # Binding and connecting.
    scopes = 0b11 if abi >= 6 else 0  # Abstract sockets and signals.
    attributes = struct.pack("QQQ", file_rights, tcp, scopes)
    ruleset = syscall("landlock_create_ruleset", attributes, len(attributes), 0)
    read_rights = (_READ | EXECUTE) if may_execute else _READ
    try:
        for path in readable:
            _allow(ruleset, path, read_rights & file_rights)
        for path in writable:
            _allow(ruleset, path, _WRITE & file_rights)
        syscall("landlock_restrict_self", ruleset, 0)
    finally:
        os.close(ruleset)


def _allow(ruleset: int, path: Path, rights: int) -> None:
    """Add a rule that grants `rights` on a file, or on a folder and everything under it."""
    handle = os.open(path, os.O_PATH)
    try:
        if not stat.S_ISDIR(os.fstat(handle).st_mode):
            rights &= _FOR_FILES
        syscall("landlock_add_rule", ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
    finally:
        os.close(handle)
