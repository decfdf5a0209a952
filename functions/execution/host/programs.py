"""Runs a program, such as rustc, confined to the files and limits that it is given."""

import json
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from functions.execution.host.usage import check_usage
from functions.execution.host.watchdog import TICK_SECONDS, timed_out
from functions.execution.invocation.output import Output
from functions.execution.sandbox.backend import MB, Finished, Program
from functions.execution.sandbox.probes import CANARY
from functions.execution.sandbox.processes import (
    ENVIRONMENT,
    failure_to_start,
    new_folder,
    python_command,
)


def run_program(
    backend: str, program: Program, stdin: bytes | socket.socket, watch: Callable[[], None] | None
) -> Finished:
    """Run a program through the launcher, and return its exit code and output.

    Raise `SandboxError` if it could not be confined or started, and `LimitExceeded` if it had to be
    killed.
    """
    with new_folder() as name:
        outside = Path(name)  # The launcher's folder, which the confined program cannot reach.
        output = Output(program.output_kb)
        (outside / CANARY).touch()
        (outside / "started").touch()
        (outside / "stdin").write_bytes(stdin if isinstance(stdin, bytes) else b"")
        (outside / "profile").write_text(json.dumps([backend, asdict(program)]))
        with (outside / "stdin").open("rb") as given, (outside / "output").open("w+b") as printed:
            command = python_command("functions.execution.sandbox.launcher")
            process = subprocess.Popen(
                command,
                stdin=given if isinstance(stdin, bytes) else stdin.fileno(),
                stdout=printed,
                stderr=printed,
                cwd=outside,
                env=ENVIRONMENT,
                start_new_session=True,
            )
            _wait_within_limits(process, program, watch)
            printed.seek(0)
            while chunk := printed.read(MB):
                output.add(chunk)
        if not (outside / "started").stat().st_size:
            raise failure_to_start(output.text().encode())
    return Finished(process.returncode, output.text())


def _wait_within_limits(
    process: "subprocess.Popen[bytes]", program: Program, watch: Callable[[], None] | None
) -> None:
    """Wait for a program to end, checking its time and disk use. Then kill its process group."""
    deadline = time.monotonic() + program.timeout_seconds
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(TICK_SECONDS)
                return
            if time.monotonic() > deadline:
                raise timed_out(program.timeout_seconds)
            check_usage(process.pid, Path(program.folder), program.disk_mb)
            if watch:
                watch()
    finally:
        with suppress(OSError):  # Its descendants cannot leave the group.
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
