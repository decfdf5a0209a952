"""Watching other processes."""

import time
from pathlib import Path

import pytest


def is_running(pid):
    """Return whether a process exists and is not a zombie."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def wait_until_gone(pid):
    """Wait for a process to end, and fail the test if it has not after ten seconds."""
    for _ in range(200):
        if not is_running(pid):
            return
        time.sleep(0.05)
    pytest.fail(f"process {pid} is still running")
