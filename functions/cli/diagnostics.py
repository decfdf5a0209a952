"""The findings of `ontofn doctor`. Each part checks itself, and this module words the results."""

import importlib.util
import json
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from functions.cli.framework import Options
from functions.documents.fonts.metrics import font_named
from functions.execution.host import libreoffice
from functions.execution.host.backends import sandbox_for
from functions.execution.host.rendering import check_rendering
from functions.execution.host.supervisor import run_job
from functions.execution.protocol.messages import Snippet
from functions.execution.protocol.setup import Setup
from functions.execution.rust.toolchain import missing_programs
from functions.execution.sandbox.backend import SandboxBackend
from functions.execution.sandbox.probes import GUARDS, describe_mechanisms
from functions.loading.config import Limits
from functions.project import Project
from ontology.errors import OntologyError, ProjectError, counted, how_to_install, listing

# Each extra, and a module that it installs.
_EXTRAS = {"postgres": "psycopg", "server": "fastapi", "s3": "obstore", "ray": "ray"}
_OFFICE_FONTS = ("Arial", "Calibri", "Courier New", "Times New Roman")
_CALCULATION = b"""
import io, openpyxl
from functions import documents
workbook = openpyxl.Workbook()
workbook.active.append([6, "=A1*7"])
workbook.save(file := io.BytesIO())
documents.cells(file, "B1")
"""


@dataclass(frozen=True)
class Finding:
    """One line of the report. Only an optional part can be `absent`."""

    subject: str
    status: Literal["ok", "absent", "failed"]
    detail: str


def findings(options: Options) -> Iterator[Finding]:
    """Check the project, its sandbox, calculation, the optional programs, fonts and the extras."""
    with ExitStack() as resources:
        finding, project = _open_project(options, resources)
        yield finding
        if project:
            yield from _check_live_folders(project, options)
            yield from _check_receivers(project, options)
            sandbox = project.runtime.sandbox
        else:
            sandbox = resources.enter_context(closing(sandbox_for("auto", Setup())))
        yield from _check_sandbox(sandbox)
        yield _check_calculation(sandbox)
        yield _check_rust()
        yield _check_libreoffice(sandbox)
    yield _check_fonts()
    for extra, module in _EXTRAS.items():
        if importlib.util.find_spec(module):
            yield Finding(f"Extra {extra}", "ok", "installed")
        else:
            yield Finding(f"Extra {extra}", "absent", how_to_install(extra))


def _open_project(options: Options, resources: ExitStack) -> tuple[Finding, Project | None]:
    """Return the finding about the project, and the project itself if it opens."""
    try:
        folder = options.folder()
    except ProjectError:
        return Finding("Project", "absent", "no ontofn.toml here or above"), None
    try:
        project = resources.enter_context(options.project())
    except OntologyError as error:
        return Finding("Project", "failed", str(error)), None
    users = counted(len(project.runtime.config.users), "user")
    types = counted(len(project.catalog.types), "type")
    return Finding("Project", "ok", f"{folder}: {types}, {users}"), project


def _check_live_folders(project: Project, options: Options) -> Iterator[Finding]:
    """Say how each live folder's last sync ended, and whether the folder is there now."""
    if not project.runtime.live_folders or options.user not in (None, "owner"):
        return
    for status in project.sync_status():
        name = f"{status.type} in {status.path}"
        if not Path(status.path).is_dir():
            yield Finding("Live folder", "failed", f"{name}: the folder is missing")
        elif status.stopped:
            yield Finding("Live folder", "failed", f"{name}: {status.stopped}")
        elif status.synced_at is None:
            yield Finding("Live folder", "absent", f"{name}: never synced. Run `ontofn sync`")
        else:
            conflicts = counted(len(project.conflicts(status.type)), "conflict")
            left = f"{conflicts} and {len(status.waiting):,} waiting"
            when = f"{status.synced_at:%Y-%m-%d %H:%M} UTC"
            yield Finding("Live folder", "ok", f"{name}: synced at {when}, with {left}")


def _check_receivers(project: Project, options: Options) -> Iterator[Finding]:
    """Say whether each receiver of notifications is set up, and why any wait for it."""
    if not project.runtime.senders or options.user not in (None, "owner"):
        return
    for sender in project.runtime.senders.all:
        name = sender.receiver.name
        if problem := sender.problem():
            yield Finding("Notifications", "failed", f"{name}: {problem}")
        else:
            yield Finding("Notifications", "ok", f"{name}: no failed notification waits")


def _check_sandbox(sandbox: SandboxBackend) -> Iterator[Finding]:
    """Start the sandbox, which tries each of its guards, and list the guards if they all hold."""
    try:
        sandbox.start()
    except OntologyError as error:
        yield Finding("Sandbox", "failed", str(error))
        return
    if sandbox.name == "none":
        yield Finding("Sandbox", "failed", 'backend = "none": nothing is enforced')
        return
    yield Finding("Sandbox", "ok", f"{sandbox.name}, using {describe_mechanisms()}")
    for attempt in GUARDS:
        yield Finding("  enforced", "ok", f"code cannot {attempt}")


def _check_calculation(sandbox: SandboxBackend) -> Finding:
    """Calculate a formula in a worker. The first time, this also compiles the engine."""
    limits = Limits()
    try:
        with sandbox.worker() as worker:
            job = Snippet(limits.timeout_seconds)
            run = run_job(sandbox, worker, job, _CALCULATION, None, limits)
    except OntologyError:
        return Finding("Calculation", "failed", "it needs the sandbox, which does not start")
    if run.report.failure:
        return Finding("Calculation", "failed", run.report.failure.message.splitlines()[-1])
    if json.loads(run.result) != [[42]]:
        return Finding("Calculation", "failed", f"6 times 7 gave {run.result.decode()}")
    return Finding("Calculation", "ok", "calculated a workbook's formula in the sandbox")


def _check_rust() -> Finding:
    if missing := missing_programs():
        return Finding("Rust", "absent", f"no {listing(missing)}: needed only for --lang rust")
    return Finding("Rust", "ok", "rustc, cargo and a linker are installed")


def _check_fonts() -> Finding:
    if missing := [each for each in _OFFICE_FONTS if font_named(each, False, False).stand_in]:
        return Finding(
            "Fonts",
            "absent",
            f"no {listing(missing)}, so whether text fits on a slide is estimated. On Debian, "
            "install fonts-crosextra-carlito and fonts-liberation",
        )
    return Finding("Fonts", "ok", f"text in {listing(_OFFICE_FONTS)} is measured exactly")


def _check_libreoffice(sandbox: SandboxBackend) -> Finding:
    if reason := libreoffice.why_absent():
        return Finding(
            "LibreOffice", "absent", f"{reason}: needed only to draw Office files or make PDFs"
        )
    try:
        check_rendering(sandbox)
    except OntologyError as error:
        return Finding("LibreOffice", "failed", str(error))
    return Finding("LibreOffice", "ok", "drew a test page")
