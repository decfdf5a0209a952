"""Chooses the sandbox backend."""

import atexit
import os
import sys
from dataclasses import replace
from functools import cache

from functions.execution.pool import Pool
from functions.execution.sandbox import SandboxBackend
from functions.execution.setup import Setup
from functions.loading.config import Limits


def sandbox_for(choice: str, setup: Setup) -> SandboxBackend:
    """Nothing starts until it is used."""
    name = {"darwin": "nono"}.get(sys.platform, "landlock") if choice == "auto" else choice
    setup = replace(setup, confined=name != "none")
    # Apple's frameworks can crash in a process that forks without exec.
    if name == "landlock" or (name == "none" and sys.platform == "linux" and hasattr(os, "fork")):
        from functions.execution.forkserver.handles import Forker

        return Pool(name, Forker(setup))
    from functions.execution.spawning.handles import Spawner

    return Pool(name, Spawner(setup))


@cache
def shared_sandbox(limits: Limits) -> SandboxBackend:
    """One for no project, which lasts as long as this process."""
    sandbox = sandbox_for("auto", Setup(limits=limits))
    atexit.register(sandbox.close)
    return sandbox
