"""Chooses the sandbox backend."""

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
    """Nothing starts until it is used."""
    name = {"darwin": "nono"}.get(sys.platform, "landlock") if choice == "auto" else choice
    setup = replace(setup, confined=name != "none")
    # Apple's frameworks can crash in a process that forks without exec.
    if name == "landlock" or (name == "none" and sys.platform == "linux" and hasattr(os, "fork")):
        from functions.execution.host.forked_workers import ForkedWorkers

        return Pool(name, ForkedWorkers(setup), setup.private)
    from functions.execution.host.spawned_workers import SpawnedWorkers

    return Pool(name, SpawnedWorkers(setup), setup.private)


@cache
def shared_sandbox(limits: Limits) -> SandboxBackend:
    """One for no project, which lasts as long as this process."""
    sandbox = sandbox_for("auto", Setup(limits=limits))
    atexit.register(sandbox.close)
    return sandbox
