"""Starts the sandbox's own Python processes, and clears up after them."""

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
import importlib, sys
module, *paths = sys.argv[1:]
sys.path += [path for path in paths if path not in sys.path]
importlib.import_module(module).main()
"""


def python_command(module: str, private: Collection[Path] = ()) -> list[str]:
    """Runs a module's `main`, with our import path but for the project's folder."""
    paths = [path for path in sys.path if path and Path(path) not in private]
    return [sys.executable, "-I", "-u", "-X", "utf8", "-c", _BOOTSTRAP, module, *paths]


def report_failure(error: Exception) -> None:
    """From such a process, for `failure_to_start`."""
    print(f"\0{error}", flush=True)


def failure_to_start(log: bytes) -> SandboxError:
    printed, _, explanation = log.decode(errors="replace").partition("\0")
    last_line = printed.strip().rpartition("\n")[2] or "it ended or hung without a word"
    message = explanation.strip() or f"The sandbox failed to start: {last_line}"
    return SandboxError(without_absolute_paths(message))


def new_folder(parent: str | None = None) -> "TemporaryDirectory[str]":
    return TemporaryDirectory(prefix="ontofn-", dir=parent, ignore_cleanup_errors=True)


def remove(folder: "TemporaryDirectory[str]") -> None:
    with suppress(RecursionError):
        folder.cleanup()
    if Path(folder.name).exists() and (rm := shutil.which("rm")):  # The code made it too deep.
        subprocess.run([rm, "-rf", "--", folder.name], check=False, capture_output=True)
