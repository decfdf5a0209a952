"""Starts the sandbox's own Python processes, and clears up after them."""

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from functions.loading.server_paths import without_absolute_paths
from ontology.errors import SandboxError

START_SECONDS = 120
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "TZ": "UTC",  # A naive datetime is stored as UTC, so datetime.now() has to be in UTC.
    "MALLOC_ARENA_MAX": "1",  # Each further arena would take 64 MB of the memory limit.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    **({"SYSTEMROOT": os.environ["SYSTEMROOT"]} if sys.platform == "win32" else {}),
}
_BOOTSTRAP = """\
import gc, importlib, sys
module, *paths = sys.argv[1:]
sys.path += [path for path in paths if path not in sys.path]
gc.disable()  # Collecting during imports would slow the start, and find little.
main = importlib.import_module(module).main
gc.freeze()
gc.enable()
main()
"""


def python_command(module: str, private: Collection[Path] = ()) -> list[str]:
    """Return the command that runs a module's `main` in a new, isolated Python.

    The new process gets this one's import path, without the folders in `private`.
    """
    paths = [path for path in sys.path if path and Path(path) not in private]
    return [sys.executable, "-I", "-u", "-X", "utf8", "-c", _BOOTSTRAP, module, *paths]


def release_free_memory() -> None:
    """Have glibc give the memory that this process has freed back to the system."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def report_failure(error: Exception) -> None:
    """Print why a sandbox process cannot start, after a marker that `failure_to_start` finds."""
    print(f"\0{error}", flush=True)


def failure_to_start(log: bytes) -> SandboxError:
    """Return the error for a sandbox process that did not start, given what it printed."""
    printed, _, explanation = log.decode(errors="replace").partition("\0")
    last_line = printed.strip().rpartition("\n")[2] or "it ended or hung, and printed nothing"
    message = explanation.strip() or f"The sandbox failed to start: {last_line}"
    return SandboxError(without_absolute_paths(message))


def new_folder(parent: str | None = None) -> "TemporaryDirectory[str]":
    """Return a new temporary folder, whose clean-up ignores errors."""
    return TemporaryDirectory(prefix="ontofn-", dir=parent, ignore_cleanup_errors=True)


def remove(folder: "TemporaryDirectory[str]") -> None:
    """Delete a temporary folder, even if code has nested it too deeply for Python to delete."""
    with suppress(RecursionError):
        folder.cleanup()
    if Path(folder.name).exists() and (rm := shutil.which("rm")):
        subprocess.run([rm, "-rf", "--", folder.name], check=False, capture_output=True)
