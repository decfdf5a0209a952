"""Syncs a project in a process of its own, which is killed at a chosen step."""

import os
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

from functions import Project
from preloading import preloaded_python

# The calls that change the folder or the database, or that end such a change.
_SYSTEM_CALLS = {"fsync", "link", "mkdir", "rename", "replace", "rmdir", "unlink", "write"}
_DATABASE_CALLS = {"do_commit"}
_SURVIVED = "survived"


def start_sync(folder, step=None):
    """Start a sync that is killed at this step, counted from 0, and return its process."""
    code = (
        f"sys.path.append({str(Path(__file__).parent)!r}); import killed_sync; "
        f"killed_sync.sync_until({str(folder)!r}, {step})"
    )
    command = preloaded_python(f"import sys; {code}")
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def has_survived(process):
    """Wait for a sync, and return whether it ended before it reached the step of its kill."""
    output, errors = process.communicate(timeout=120)
    assert not errors, errors
    return output.strip() == _SURVIVED


def sync_until(folder, step):
    """Sync, and kill this process just before or just after one of the calls that write."""
    steps = count()

    def watch(frame, event, function):
        if _is_step(frame, event, function) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    with Project.open(folder) as project:
        sys.setprofile(watch)
        try:
            project.sync(confirm_deletions=True)
        finally:
            sys.setprofile(None)
    print(_SURVIVED)


def _is_step(frame, event, function):
    if event in ("c_call", "c_return"):
        return function.__name__ in _SYSTEM_CALLS and function.__module__ == "posix"
    return frame.f_code.co_name in _DATABASE_CALLS
