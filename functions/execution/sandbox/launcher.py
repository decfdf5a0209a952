"""The process that confines itself, and then replaces itself with a program."""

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
    """Run the program that the file `profile` in the working directory describes.

    The file `started` is left empty if the program could not be confined or executed. That is how
    the host tells such a failure from the program's own.
    """
    outside = Path.cwd()
    backend, fields = json.loads(Path("profile").read_text())
    program = Program(**fields)
    started = os.open("started", os.O_WRONLY)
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
    """Apply the program's resource limits, and its rules for files and system calls."""
    paths = [Path(each).resolve() for each in (*SYSTEM_PATHS, *program.readable)]
    readable = [path for path in paths if path.exists()]
    folder = Path(program.folder)
    limit_resources(program.disk_mb, program.memory_mb * MB)
    # A limit on CPU time ends any descendant that is still running after the host was killed.
    lower_limit(resource.RLIMIT_CPU, math.ceil(program.timeout_seconds * (os.cpu_count() or 1)) + 1)
    if backend == "nono":
        from functions.execution.sandbox.nono import confine
    else:
        from functions.execution.sandbox.linux.confinement import confine
    confine(readable, folder, may_execute=True, may_spawn=program.may_spawn)
