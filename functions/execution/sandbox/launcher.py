"""The process that confines itself and then becomes a program. It starts in the host's folder."""

import json
import math
import os
import resource
from pathlib import Path
from typing import NoReturn

from functions.execution.sandbox.backend import MB, SYSTEM_PATHS, Program
from functions.execution.sandbox.probes import check_enforced
from functions.execution.sandbox.processes import report_failure
from functions.execution.sandbox.resources import limit_resources, lower_limit
from ontology.errors import SandboxError


def main() -> NoReturn:
    outside = Path.cwd()
    backend, fields = json.loads(Path("profile").read_text())
    program, started = Program(**fields), os.open("started", os.O_WRONLY)
    try:
        os.chdir(program.folder)
        if backend != "none":
            _confine(backend, program)
            check_enforced(outside, may_spawn=program.may_spawn)
        os.write(started, b"yes")
        os.execve(program.command[0], list(program.command), program.environment)
    except (SandboxError, OSError) as error:
        os.ftruncate(started, 0)
        report_failure(error)
        os._exit(1)


def _confine(backend: str, program: Program) -> None:
    paths = [Path(each).resolve() for each in (*SYSTEM_PATHS, *program.readable)]
    readable, folder = [path for path in paths if path.exists()], Path(program.folder)
    limit_resources(program.disk_mb, program.memory_mb * MB)
    # Ends a descendant that outlives a killed host.
    lower_limit(resource.RLIMIT_CPU, math.ceil(program.timeout_seconds * (os.cpu_count() or 1)) + 1)
    if backend == "nono":
        from functions.execution.sandbox.nono import confine
    else:
        from functions.execution.sandbox.linux.confinement import confine
    confine(readable, folder, may_execute=True, may_spawn=program.may_spawn)
