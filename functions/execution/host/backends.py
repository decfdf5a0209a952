"""Chooses the sandbox backend for a platform and a project's settings."""

import atexit
import os
import sys
from dataclasses import replace
from functools import cache

from functions.execution.host.pool import Pool
from functions.execution.protocol.setup import Setup
from functions.execution.sandbox.backend import SandboxBackend
from functions.loading.config import Limits


def sandbox_for(choice: str, setup: Setup) -> SandboxBackend:
    """Return the backend that `[sandbox] backend` names. No process starts until it is used."""
    name = choice
    if choice == "auto":
        name = "nono" if sys.platform == "darwin" else "landlock"
    setup = replace(setup, confined=name != "none")
    # Only Linux forks its workers: Apple's frameworks can crash after a fork without exec.
    if name == "landlock" or (name == "none" and sys.platform == "linux" and hasattr(os, "fork")):
        from functions.execution.host.forked_workers import ForkedWorkers

        return Pool(name, ForkedWorkers(setup), setup.private)
    from functions.execution.host.spawned_workers import SpawnedWorkers

    return Pool(name, SpawnedWorkers(setup), setup.private)


@cache
def shared_sandbox(limits: Limits) -> SandboxBackend:
    """Return the sandbox for code with no project. It lasts as long as this process."""
    sandbox = sandbox_for("auto", Setup(limits=limits))
    atexit.register(sandbox.close)
    return sandbox
