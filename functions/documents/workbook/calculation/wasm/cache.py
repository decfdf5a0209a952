"""Keeps formulon's machine code in the user's cache folder, so that it is compiled only once.

Whoever can write that code can run anything in the processes that load it. So it is taken only from
a file and a folder that nobody but this user can write, and the sandbox never opens either.
"""

import hashlib
import os
import platform
import stat
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from functions.documents.workbook.calculation.wasm import compilation

_DIGEST_SIZE = hashlib.sha256().digest_size
_lock = threading.Lock()


def machine_code() -> bytes:
    """Return formulon's machine code, from the cache or else newly compiled."""
    with _lock:  # Threads that ask at the same time share one compilation.
        with suppress(OSError):
            if code := _read(_path()):
                return code
        code = _compiled()
        with suppress(OSError):
            _write(_path(), code)
            _compiled.cache_clear()  # It stays in memory only if it cannot be stored.
        return code


@cache
def _compiled() -> bytes:
    return compilation.compile_formulon()


def _path() -> Path:
    """Return the cache's file, whose name changes with all that the code depends on."""
    key = hashlib.sha256(compilation.formulon_path().read_bytes())
    key.update(repr((version("wasmtime"), compilation.SETTINGS)).encode())
    return _folder() / f"formulon-{sys.platform}-{platform.machine()}-{key.hexdigest()[:16]}"


def _folder() -> Path:
    """Return the cache's folder, made if need be. Raise `OSError` if there is no private one."""
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    if not base.is_absolute():
        try:
            base = Path.home() / ".cache"
        except RuntimeError:
            raise FileNotFoundError("this user has no home folder") from None
    folder = base / "ontofn"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    _require_private(folder.stat())
    return folder


def _read(path: Path) -> bytes | None:
    """Return the code in a cache file, or None if it is corrupt or for another processor."""
    with path.open("rb") as file:
        _require_private(os.fstat(file.fileno()))
        digest, code = file.read(_DIGEST_SIZE), file.read()
    is_intact = hashlib.sha256(code).digest() == digest
    return code if is_intact and compilation.runs_here(code) else None


def _write(path: Path, code: bytes) -> None:
    """Store the code after its digest. Other processes see the whole file, or none."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(hashlib.sha256(code).digest())
            file.write(code)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _require_private(status: os.stat_result) -> None:
    if sys.platform == "win32":  # A user's profile is private there, and modes mean nothing.
        return
    if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError("another user could have written to the cache")
