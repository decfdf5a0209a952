"""`ontofn doctor`: what is enforced here, and which optional parts are present."""

import importlib.util
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from functions.cli.framework import Options
from functions.execution.host.backends import sandbox_for
from functions.execution.protocol.setup import Setup
from functions.execution.sandbox.backend import SandboxBackend
from functions.execution.sandbox.probes import GUARDS
from ontology.errors import OntologyError, ProjectError, counted, how_to_install

_PROGRAMS = {"Rust": ("rustc", "--lang rust"), "LibreOffice": ("soffice", "rendering documents")}
_EXTRAS = {"postgres": "psycopg", "server": "fastapi", "s3": "obstore", "ray": "ray"}


@dataclass(frozen=True)
class Finding:
    subject: str
    status: str
    """One of ok, absent (but optional), and failed."""
    detail: str


def findings(options: Options) -> Iterator[Finding]:
    yield from _project_and_sandbox(options)
    for name, (program, use) in _PROGRAMS.items():
        path = shutil.which(program)
        yield Finding(name, "ok" if path else "absent", path or f"needed only for {use}")
    for extra, module in _EXTRAS.items():
        is_there = importlib.util.find_spec(module) is not None
        detail = "installed" if is_there else how_to_install(extra)
        yield Finding(f"Extra {extra}", "ok" if is_there else "absent", detail)


def _project_and_sandbox(options: Options) -> Iterator[Finding]:
    try:
        folder = options.folder()
    except ProjectError:
        yield Finding("Project", "absent", "no ontofn.toml here or above")
    else:
        try:
            with options.project() as project:
                users = counted(len(project.runtime.config.users), "user")
                types = counted(len(project.catalog.types), "type")
                yield Finding("Project", "ok", f"{folder}: {types}, {users}")
                yield from _sandbox(project.runtime.sandbox)
            return
        except OntologyError as error:
            yield Finding("Project", "failed", str(error))
    with closing(sandbox_for("auto", Setup())) as sandbox:
        yield from _sandbox(sandbox)


def _sandbox(sandbox: SandboxBackend) -> Iterator[Finding]:
    """Starting it tries each guard."""
    try:
        sandbox.start()
    except OntologyError as error:
        yield Finding("Sandbox", "failed", str(error))
        return
    if sandbox.name == "none":
        yield Finding("Sandbox", "failed", 'backend = "none": nothing is enforced')
        return
    yield Finding("Sandbox", "ok", f"{sandbox.name}, using {_mechanisms()}")
    yield from (Finding("  enforced", "ok", f"code cannot {attempt}") for attempt in GUARDS)


def _mechanisms() -> str:
    if sys.platform != "linux":
        return "Seatbelt"
    from functions.execution.sandbox.linux import landlock

    return f"Landlock ABI {landlock.version()} and a seccomp allowlist"
